import assert from "node:assert/strict";
import { constants, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import * as v from "valibot";

import type { NewTask } from "./cli.ts";
import type { Scene } from "./scene.ts";
import { eventually } from "./waiting.ts";

const Hosts = v.array(v.object({ id: v.string(), host_pid: v.nullable(v.number()) }));

/** A task whose program records every byte that it is sent, and prints what the test tells it to. */
export class Probe {
  #taken = 0;

  private constructor(
    readonly name: string,
    readonly task: NewTask,
    private readonly tty: string,
    private readonly record: string,
  ) {}

  static async start({ sandbox, berth }: Scene, repository: string, name: string): Promise<Probe> {
    const file = join(sandbox.home, `probe-${name}`);
    const script = 'stty raw -echo opost; : > "$0.input"; tty > "$0.tty"; exec cat >> "$0.input"';
    const task = await berth.newTask(repository, name, ["--", "sh", "-c", script, file]);
    const tty = await eventually(
      () => /^(.+)\n/.exec(readFileSync(`${file}.tty`, "utf8"))?.[1] ?? assert.fail("no tty yet"),
    );
    return new Probe(name, task, tty, `${file}.input`);
  }

  print(output: string): Promise<void> {
    return writeFile(this.tty, output, { flag: constants.O_WRONLY | constants.O_NOCTTY });
  }

  /** Runs `act` while the session's host is frozen, so that no snapshot can arrive. */
  async withHostFrozen({ berth }: Scene, act: () => Promise<void>): Promise<void> {
    const sessions = v.parse(Hosts, JSON.parse(await berth.run("ls", "--json")));
    const host = sessions.find(({ id }) => id === this.task.session)?.host_pid;
    assert.ok(host, "the session has no host");
    process.kill(host, "SIGSTOP");
    await act().finally(() => process.kill(host, "SIGCONT"));
  }

  /** Waits for the next input, which must be exactly this. Anything extra fails the next call. */
  async receives(expected: string): Promise<void> {
    const length = Buffer.byteLength(expected);
    const input = await eventually(() => {
      const bytes = this.#untaken();
      const canStillMatch = Buffer.from(expected).subarray(0, bytes.length).equals(bytes);
      if (bytes.length < length && canStillMatch) assert.equal(bytes.toString(), expected);
      return bytes.toString();
    });
    assert.equal(input, expected);
    this.#taken += length;
  }

  /** Waits until all new input matches. */
  receivesLike(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(() => {
      const input = this.#untaken().toString();
      const match = pattern.exec(input);
      assert.ok(match?.[0] === input, `${JSON.stringify(input)} is not ${pattern}`);
      this.#taken += Buffer.byteLength(input);
      return match;
    });
  }

  #untaken(): Buffer {
    return readFileSync(this.record).subarray(this.#taken);
  }
}
