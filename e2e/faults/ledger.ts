// What the agents say that they did. It is kept off the disk under test, and Berth never reads it.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import type { Sandbox } from "../harness/sandbox.ts";
import { installStandIn } from "../harness/stand-in.ts";

export interface Agent {
  task: string;
  session: string;
  pid: number;
  host: number;
  ticker: number;
}

export interface Edit {
  task: string;
  file: string;
  prompt: number;
}

export interface Spending {
  calls: number;
  input: number;
}

interface Call {
  task: string;
  conversation: string;
  tokens: number;
  isConfirmed: boolean;
}

export class Ledger {
  /** By session. The checks take out those that they have seen end. */
  readonly agents = new Map<string, Agent>();
  /** How often each prompt has run, by its number. */
  readonly runs = new Map<number, number>();
  readonly edits: Edit[] = [];
  readonly commits: { task: string; prompt: number }[] = [];
  readonly #calls = new Map<string, Call>();
  /** The task of each commit that was begun and not made, by its prompt's number. */
  readonly #unfinishedCommits = new Map<string, string>();
  readonly #notes: number;
  #halfLine = "";

  /** Installs the agent. Its transcripts go in `folder` too, so it can spend on a full disk. */
  constructor(
    sandbox: Sandbox,
    readonly folder: string,
  ) {
    for (const name of ["ledger", "transcripts"]) symlinkSync(folder, join(sandbox.home, name));
    execFileSync("mkfifo", [join(folder, "quiet")]);
    this.#notes = openSync(join(folder, "notes"), "a+");
    installStandIn(sandbox, readFileSync(new URL("agent.sh", import.meta.url), "utf8"));
  }

  /** Takes in what has been noted since. */
  read(): this {
    const lines = (this.#halfLine + readFileSync(this.#notes, "utf8")).split("\n");
    this.#halfLine = lines.pop() ?? "";
    for (const line of lines) this.#take(line.split(" "));
    return this;
  }

  /** When a session printed each of its numbered lines, in milliseconds since 1970. */
  ticks(session: string): number[] {
    const lines = readFileSync(join(this.folder, `${session}.ticks`), "utf8")
      .split("\n")
      .slice(0, -1);
    return lines.map((line) => Number(line.split(" ")[1]) * 1000);
  }

  /** Of the tasks that `isWanted` accepts. */
  spending(isWanted: (task: string) => boolean = () => true): Spending {
    const sum = { calls: 0, input: 0 };
    for (const [id, call] of this.#calls) {
      if (!isWanted(call.task) || !this.#wasMade(id, call)) continue;
      sum.calls += 1;
      sum.input += call.tokens;
    }
    return sum;
  }

  /** Whether the task has had any since this was last asked. */
  takeUnfinishedCommits(task: string): boolean {
    const own = [...this.#unfinishedCommits].filter(([, its]) => its === task);
    for (const [prompt] of own) this.#unfinishedCommits.delete(prompt);
    return own.length > 0;
  }

  close(): void {
    closeSync(this.#notes);
  }

  /** An agent can be killed between a call and its note. Then its transcript decides. */
  #wasMade(id: string, call: Call): boolean {
    if (call.isConfirmed) return true;
    const transcript = join(this.folder, `${call.conversation}.jsonl`);
    return existsSync(transcript) && readFileSync(transcript, "utf8").includes(`"${id}"`);
  }

  #take([verb, first = "", second = "", ...rest]: string[]): void {
    const [task, [pid = 0, host = 0, ticker = 0]] = [first, rest.map(Number)];
    switch (verb) {
      case "started":
        this.agents.set(second, { task, session: second, pid, host, ticker });
        break;
      case "ran":
        this.runs.set(Number(first), (this.runs.get(Number(first)) ?? 0) + 1);
        break;
      case "wrote":
        this.edits.push({ task, file: second, prompt: Number(rest[0]) });
        break;
      case "committing":
        this.#unfinishedCommits.set(second, task);
        break;
      case "committed":
        this.#unfinishedCommits.delete(second);
        this.commits.push({ task, prompt: Number(second) });
        break;
      case "spending": {
        const call = { task, conversation: second, tokens: Number(rest[1]), isConfirmed: false };
        this.#calls.set(`${second}-${rest[0]}`, call);
        break;
      }
      case "spent": {
        const call = this.#calls.get(`${first}-${second}`);
        if (call) call.isConfirmed = true;
        break;
      }
      default:
        throw new Error(`the ledger has an unknown note: ${verb}`);
    }
  }
}
