import assert from "node:assert/strict";
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import { logOfLines } from "../build-log.ts";
import type { Multiplexer, Peer } from "./peers.ts";
import { Pty } from "./pty.ts";

/** One word each, since a multiplexer may redraw a space as a move of the cursor. */
export const FIRST_LINE = "FirstLine";
export const LAST_LINE = "LastLine";

/** For a client to finish starting after it has drawn the screen. */
const HANDSHAKE_MS = 500;

/** A shell script in a session. It reports through a file, which no multiplexer can delay. */
export class Job {
  private constructor(
    private readonly peer: Peer,
    private readonly folder: string,
    readonly session: string,
  ) {}

  /** The script runs at once, unless it is `held` until `release`. */
  static async start(sandbox: Sandbox, peer: Peer, script: string, { held = false } = {}) {
    const folder = mkdtempSync(join(sandbox.home, "job-"));
    const lines = [
      `echo ${FIRST_LINE}`,
      held ? `until [ -e '${folder}/released' ]; do sleep 0.01; done` : "",
      script,
      `printf ${LAST_LINE}`,
      `: > '${folder}/done'`,
      "exec sleep 86400",
    ];
    const session = await peer.start(sandbox.script(basename(folder), lines.join("\n")));
    return new Job(peer, folder, session);
  }

  release(): void {
    writeFileSync(join(this.folder, "released"), "");
  }

  async untilDone(): Promise<void> {
    const report = join(this.folder, "done");
    await eventually(() =>
      assert.ok(existsSync(report), `the job in ${this.peer.name} still runs`),
    );
  }

  async stop(): Promise<void> {
    await this.peer.stop(this.session);
  }
}

/** Returns a function that starts a session, in which these lines are printed and nothing more. */
export function filler(sandbox: Sandbox, peer: Peer, lines: number): () => Promise<Job> {
  const log = sandbox.write(`${lines}-lines.log`, logOfLines(lines));
  return async () => {
    const job = await Job.start(sandbox, peer, `cat '${log}'`);
    await job.untilDone();
    return job;
  };
}

/** Attaches a client to a job that has printed only its first line. */
export async function watch(sandbox: Sandbox, peer: Multiplexer, job: Job): Promise<Pty> {
  const client = await Pty.prepare(sandbox, peer.attachCommand(job.session));
  await client.begin(FIRST_LINE);
  await pause(HANDSHAKE_MS);
  return client;
}
