import assert from "node:assert/strict";
import { spawn } from "node:child_process";

import { findProgram, type Sandbox } from "./sandbox.ts";
import { eventually } from "./waiting.ts";

const ITEMS = [
  "--session",
  "--print-reply",
  "--dest=org.freedesktop.secrets",
  "/org/freedesktop/secrets/aliases/default",
  "org.freedesktop.DBus.Properties.Get",
  "string:org.freedesktop.Secret.Collection",
  "string:Items",
];

/** GNOME Keyring on the private session bus, with an unlocked keyring in the sandbox's home. */
export class Keyring {
  private constructor(private readonly sandbox: Sandbox) {}

  /** It ends with the sandbox. */
  static async start(sandbox: Sandbox): Promise<Keyring> {
    const options = ["--foreground", "--unlock", "--components=secrets"];
    const daemon = spawn(findProgram("gnome-keyring-daemon"), options, {
      env: sandbox.env,
      stdio: ["pipe", "ignore", "ignore"],
    });
    daemon.stdin.end("throwaway");
    const keyring = new Keyring(sandbox);
    await keyring.holds(0);
    return keyring;
  }

  /** Waits until it has this many secrets. */
  holds(count: number): Promise<void> {
    return eventually(async () => {
      const reply = await this.sandbox.run(findProgram("dbus-send"), ITEMS);
      assert.equal(reply.match(/object path/g)?.length ?? 0, count);
    });
  }
}
