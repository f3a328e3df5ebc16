import assert from "node:assert/strict";

import * as v from "valibot";

import { binary } from "./binaries.ts";
import { commandLine } from "./processes.ts";
import type { Sandbox } from "./sandbox.ts";
import { eventually } from "./waiting.ts";

const Status = v.object({
  core_pid: v.number(),
  supervisor_pid: v.number(),
  pids: v.array(v.number()),
});
const Started = v.object({ id: v.string() });
const Session = v.object({ id: v.string(), pid: v.number(), task: v.nullable(v.string()) });
const Task = v.object({ id: v.string(), branch: v.nullable(v.string()), worktree: v.string() });
const ListedTask = v.object({ ...Task.entries, name: v.string(), state: v.string() });
const NewTask = v.object({ ...Task.entries, session: v.string() });

export type NewTask = v.InferOutput<typeof NewTask>;

/** The `berth` command, run by a sandbox's user. */
export class Cli {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly program = binary("berth"),
  ) {}

  run(...args: string[]): Promise<string> {
    return this.sandbox.run(this.program, args);
  }

  status() {
    return this.json(Status, "status", "--json");
  }

  /** The core and its supervisor. Unlike `status`, asking does not start them. */
  coreProcesses(): number[] {
    return this.sandbox.processes().filter((pid) => commandLine(pid)[1] === "core");
  }

  sessions() {
    return this.json(v.array(Session), "ls", "--json");
  }

  tasks() {
    return this.json(v.array(ListedTask), "task", "ls", "--json");
  }

  newTask(repository: string, name: string, rest = ["--agent", "shell"]): Promise<NewTask> {
    const naming = ["--repo", repository, "--name", name];
    return this.json(NewTask, "task", "new", "--json", ...naming, ...rest);
  }

  forkTask(session: string): Promise<NewTask> {
    return this.json(NewTask, "task", "new", "--json", "--fork", session);
  }

  /** Starts a detached session, and returns its id. */
  async start(...args: string[]): Promise<string> {
    return (await this.json(Started, "run", "--detach", "--json", ...args)).id;
  }

  /** Waits until a session's screen shows `pattern`, in which `^` and `$` match at each line. */
  async shows(session: string, pattern: RegExp): Promise<void> {
    await eventually(async () => {
      const screen = await this.run("capture", session);
      assert.ok(new RegExp(pattern, "mu").test(screen), `no ${pattern} on this screen:\n${screen}`);
    });
  }

  async send(session: string, input: string): Promise<void> {
    await this.sandbox.run(this.program, ["send", session], this.sandbox.home, input);
  }

  async json<T>(schema: v.GenericSchema<unknown, T>, ...args: string[]): Promise<T> {
    return v.parse(schema, JSON.parse(await this.run(...args)));
  }
}
