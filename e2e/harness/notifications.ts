import assert from "node:assert/strict";
import { spawn } from "node:child_process";

import { findProgram, type Sandbox } from "./sandbox.ts";
import { eventually } from "./waiting.ts";

const NOTIFY = "type=method_call,interface=org.freedesktop.Notifications,member=Notify";

/**
 * The desktop notifications that are asked for on the private session bus. No daemon draws them,
 * since its pop-ups would take other tests' clicks.
 */
export class Notifications {
  #heard = "";

  /** It ends with the sandbox. */
  static async listen({ env }: Sandbox): Promise<Notifications> {
    const notifications = new Notifications();
    const monitor = spawn(findProgram("dbus-monitor"), ["--session", NOTIFY], { env });
    monitor.stdout.setEncoding("utf8").on("data", (text: string) => (notifications.#heard += text));
    // A connection gives up its name on becoming a monitor.
    await eventually(() => assert.match(notifications.#heard, /member=NameLost/));
    return notifications;
  }

  /** Waits until there have been exactly these, in this order. Each is matched as title and body. */
  async are(...expected: RegExp[]): Promise<void> {
    await eventually(() => {
      const texts = this.#heard.split("member=Notify\n").slice(1).map(titleAndBody);
      assert.equal(texts.length, expected.length, `the notifications are:\n${texts.join("\n")}`);
      expected.forEach((pattern, index) => assert.match(texts[index] ?? "", pattern));
    });
  }
}

/** They follow the application's name and its icon. */
function titleAndBody(call: string): string {
  const strings = [...call.matchAll(/^ {3}string "(.*?)"$/gms)].map(([, text]) => text);
  return strings.slice(2, 4).join(" ");
}
