// Berth, and what it is measured by.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import { kill } from "../../e2e/harness/processes.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { SIZE } from "./pty.ts";

/** When its history is full, tmux drops a tenth. This keeps at least the 10,000 rows Berth has. */
const TMUX_CONFIG = "set -g history-limit 11111\nset -g status off\nset -g exit-empty off\n";

export interface Peer {
  name: string;
  /** Runs a program in a detached session, and returns the session's id. */
  start: (program: string) => Promise<string>;
  stop: (session: string) => Promise<unknown>;
  /** Its own processes, without the programs in its sessions. */
  pids: () => Promise<number[]>;
}

export interface Multiplexer extends Peer {
  attachCommand: (session: string) => string[];
}

/** The least that a terminal can cost: a process that reads the PTY and discards what it reads. */
export function barePty({ env }: Sandbox): Peer {
  const readers = new Set<number>();
  return {
    name: "bare PTY",
    start: async (program) => {
      const args = ["--quiet", "--command", program, "/dev/null"];
      const { pid } = spawn(findProgram("script"), args, {
        env,
        stdio: ["pipe", "ignore", "ignore"],
      });
      readers.add(pid ?? assert.fail("`script` did not start"));
      return String(pid);
    },
    stop: (session) => {
      readers.delete(Number(session));
      return kill(Number(session));
    },
    pids: async () => [...readers],
  };
}

/** A server of the sandbox's own, which the first session starts. */
export function tmux(sandbox: Sandbox): Multiplexer {
  const program = findProgram("tmux");
  const config = sandbox.write("tmux.conf", TMUX_CONFIG);
  const options = ["-u", "-S", join(sandbox.home, "tmux.socket"), "-f", config];
  const run = async (...args: string[]) =>
    (await sandbox.run(program, [...options, ...args])).trim();
  const size = ["-x", String(SIZE.cols), "-y", String(SIZE.rows)];
  return {
    name: "tmux",
    start: (command) => run("new-session", "-d", "-P", "-F", "#{session_id}", ...size, command),
    stop: (session) => run("kill-session", "-t", session),
    pids: async () => [Number(await run("display-message", "-p", "#{pid}"))],
    attachCommand: (session) => [program, ...options, "attach-session", "-t", session],
  };
}

export function berth(sandbox: Sandbox): Multiplexer {
  const cli = new Cli(sandbox);
  const size = ["--cols", String(SIZE.cols), "--rows", String(SIZE.rows)];
  return {
    name: "Berth",
    start: (program) => cli.start(...size, "--", program),
    stop: (session) => cli.run("stop", session),
    pids: async () => (await cli.status()).pids,
    attachCommand: (session) => [binary("berth"), "attach", session],
  };
}
