import { spawn, type IPty } from "@lydell/node-pty";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { withinDeadline } from "../../e2e/harness/waiting.ts";
import { untilGone } from "../../e2e/harness/processes.ts";

export const SIZE = { cols: 120, rows: 40 };

/** The benchmark's own terminal. It reads all that its program writes, and draws nothing. */
export class Pty {
  private constructor(private readonly pty: IPty) {}

  /** The program waits for `begin`, so that the cost of forking Node is not in its time. */
  static async prepare(sandbox: Sandbox, argv: string[]): Promise<Pty> {
    const held = ["-c", 'echo held; read line; exec "$@"', "sh", ...argv];
    const options = { ...SIZE, name: "xterm-256color", cwd: sandbox.home, env: sandbox.env };
    const pty = new Pty(spawn("/bin/sh", held, options));
    await pty.receives("held");
    return pty;
  }

  get pid(): number {
    return this.pty.pid;
  }

  /** Starts the program, and returns the milliseconds until it has written `text`. */
  begin(text: string): Promise<number> {
    return this.roundTrip("\n", text);
  }

  /** The milliseconds from sending `input` until `reply` arrives. */
  async roundTrip(input: string, reply: string): Promise<number> {
    const arrival = this.receives(reply);
    const start = performance.now();
    this.pty.write(input);
    return (await arrival) - start;
  }

  /** Resolves to the time at which `text` next arrives. */
  receives(text: string): Promise<number> {
    const arrival = new Promise<number>((resolve) => {
      let tail = "";
      const listener = this.pty.onData((data) => {
        const seen = tail + data;
        tail = seen.slice(-text.length);
        if (!seen.includes(text)) return;
        resolve(performance.now());
        listener.dispose();
      });
    });
    return withinDeadline(`Waiting for "${text}"`, arrival);
  }

  async hangUp(): Promise<void> {
    this.pty.kill("SIGHUP");
    await untilGone(this.pid);
  }
}
