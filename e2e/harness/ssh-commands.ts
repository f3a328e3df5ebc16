// The `berth` command where a test needs more than its output: refused, on a terminal, or running on.
import assert from "node:assert/strict";

import { spawn, type IPty } from "@lydell/node-pty";
import * as v from "valibot";

import { binary } from "./binaries.ts";
import type { Sandbox } from "./sandbox.ts";
import { eventually } from "./waiting.ts";

const Failure = v.object({ code: v.literal(1), stderr: v.string() });

/** What a command that exited with 1 wrote to standard error. Any other failure is thrown on. */
export function complaintOf(error: unknown): string {
  if (v.is(Failure, error)) return error.stderr;
  throw error;
}

export function refusal(command: Promise<unknown>): Promise<string> {
  const succeeded = (output: unknown) => assert.fail(`it succeeded: ${JSON.stringify(output)}`);
  return command.then(succeeded, complaintOf);
}

/** Only so much is kept, since the program may flood. */
const KEPT_CHARACTERS = 100_000;

export class OnTerminal {
  output = "";
  readonly pty: IPty;
  #exitCode?: number;

  constructor({ home: cwd, env }: Sandbox, ...args: string[]) {
    this.pty = spawn(binary("berth"), args, { cols: 200, rows: 40, cwd, env });
    this.pty.onData((text) => (this.output = (this.output + text).slice(-KEPT_CHARACTERS)));
    this.pty.onExit(({ exitCode }) => (this.#exitCode = exitCode));
  }

  get isRunning(): boolean {
    return this.#exitCode === undefined;
  }

  shows(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(
      () => pattern.exec(this.output) ?? assert.fail(`no ${pattern} in:\n${this.output}`),
    );
  }

  async answer(question: RegExp, answer: string): Promise<void> {
    await this.shows(question);
    this.pty.write(`${answer}\r`);
  }

  async exitsWith(code: number): Promise<void> {
    await eventually(() => assert.ok(!this.isRunning, `it still runs:\n${this.output}`));
    assert.equal(this.#exitCode, code, this.output);
  }
}
