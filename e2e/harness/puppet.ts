import { appendFileSync } from "node:fs";

import type { NewTask } from "./cli.ts";
import type { Scene } from "./scene.ts";

type State = "idle" | "working" | "done" | "error" | "blocked:kind=question" | "blocked:kind=auth";

/** It prints what is added to its file, and numbers the lines that it is given. */
const PROGRAM = `stty -echo
tail -n +1 -f "$1" &
while read -r line; do count=$((count + 1)); echo "got $count: $line"; done`;

/** A program with no profile, in a task of its own, that reports whatever state a test chooses. */
export class Puppet {
  private constructor(
    readonly task: NewTask,
    private readonly file: string,
  ) {}

  static async start({ sandbox, berth }: Scene, repository: string, name: string): Promise<Puppet> {
    const file = sandbox.write(`puppets/${name}`, `${name} is ready\n${statusReport("idle")}`);
    sandbox.script("puppet", PROGRAM);
    const task = await berth.newTask(repository, name, ["--", "puppet", file]);
    await berth.shows(task.session, /is ready$/);
    return new Puppet(task, file);
  }

  get session(): string {
    return this.task.session;
  }

  report(state: State, message?: string): void {
    appendFileSync(this.file, statusReport(state, message));
  }

  /** A turn that ends in `state`. */
  turn(state: State, message?: string): void {
    this.report("working");
    this.report(state, message);
  }
}

function statusReport(state: State, message?: string): string {
  const words = message ? `:msg=${Buffer.from(message).toString("base64")}` : "";
  return `\x1b]7501;state=${state}${words}\x1b\\`;
}

/** Makes the project "shop" with a puppet of each name. */
export async function startPuppets(scene: Scene, ...names: string[]): Promise<Puppet[]> {
  const repository = await scene.sandbox.repository("shop");
  const puppets: Puppet[] = [];
  for (const name of names) puppets.push(await Puppet.start(scene, repository, name));
  return puppets;
}
