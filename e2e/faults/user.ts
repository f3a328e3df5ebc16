// What a user does to tasks, and what Berth has acknowledged to them.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import type { Random } from "../../conformance/programs.ts";
import type { Session, Task } from "../../ui/src/api/generated.ts";
import { Refusal, type Api } from "../harness/api.ts";
import type { Edit, Ledger } from "./ledger.ts";

const FEWEST_TASKS = 3;
const MOST_TASKS = 6;
const LONGEST_GAP_MS = 120;

/** A prompt that `agent.sh` can run. */
export interface Work {
  number: number;
  text: string;
}

export function composeWork(number: number, random: Random): Work {
  const [tokens, seconds] = [random.between(1, 9999), random.between(1, 100) / 1000];
  const ending = random.pick(["commit", "leave", "leave"]);
  return { number, text: `work ${number} ${tokens} ${seconds} ${ending}` };
}

export interface GivenPrompt extends Work {
  task: string;
  /** Absent for a task's first prompt. */
  id?: string;
}

/** What has been asked between two checks. */
export class Requests {
  readonly story: string[] = [];
  readonly refusals: Refusal[] = [];
  /** Only those that Berth took. */
  readonly prompts: GivenPrompt[] = [];
  /** Tasks that the user asked to close. */
  readonly closed = new Set<string>();
  /** Those too whose agent was to be resumed, or has been seen to lose its host. */
  readonly ended = new Set<string>();
  readonly unfinishedRestores = new Set<string>();
  /** What each task had written when it was asked to land. */
  readonly landings = new Map<Task, Edit[]>();
  callsUnderWay = 0;
}

type Deed = [name: string, act: () => Promise<unknown>];

export class User {
  /** Each task that must exist. It is `either` after a close or a restore that got no answer. */
  readonly expected = new Map<string, "open" | "closed" | "either">();
  /** One for each project. They stay open, so that there is always something to look at. */
  readonly anchors: Task[] = [];
  /** What must be in the projects' own folders. */
  readonly landed = new Set<Edit>();
  /** How often each deed has succeeded. */
  readonly done = new Map<string, number>();
  /** As of the last check. */
  tasks: Task[] = [];
  sessions: Session[] = [];
  requests = new Requests();
  #serial = 0;

  constructor(
    public caller: Pick<Api, "call">,
    private readonly ledger: Ledger,
    private readonly repositories: string[],
  ) {}

  get firstTask(): Task {
    return this.anchors[0] ?? assert.fail("the user has not begun");
  }

  async begin(random: Random): Promise<void> {
    for (const folder of this.repositories) {
      this.anchors.push(await this.create(folder, random));
      await this.create(folder, random);
    }
  }

  /** Does a few things at once, each to a task of its own. */
  async act(random: Random): Promise<void> {
    const open = this.tasks.filter(({ state }) => state === "open");
    const deeds = Array.from({ length: random.between(2, 3) }, () => {
      const [task] = open.splice(random.between(0, Math.max(open.length - 1, 0)), 1);
      return task ? this.#chooseFor(task, random) : undefined;
    });
    deeds.push(this.#chooseOther(random));
    await Promise.all(
      deeds.map(async (deed) => {
        await pause(random.between(0, LONGEST_GAP_MS));
        if (deed) await this.attempt(...deed);
      }),
    );
  }

  /** Returns the refusal, if there is one. */
  async attempt(name: string, act: () => Promise<unknown>): Promise<Refusal | undefined> {
    const { requests } = this;
    const [kind = name] = name.split(" ");
    try {
      requests.callsUnderWay += 1;
      await act();
      requests.story.push(`${name}: done`);
      this.done.set(kind, (this.done.get(kind) ?? 0) + 1);
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      requests.story.push(`${name}: ${error.error.kind}: ${error.message}`);
      requests.refusals.push(error);
      return error;
    } finally {
      requests.callsUnderWay -= 1;
    }
  }

  async create(folder: string, random: Random): Promise<Task> {
    const prompt = this.#compose(random);
    const naming = { folder, name: `task-${prompt.number}` };
    const { task } = await this.caller.call("task.create", {
      ...naming,
      agent: "claude",
      prompt: prompt.text,
    });
    this.expected.set(task.id, "open");
    this.requests.prompts.push({ ...prompt, task: task.id });
    return task;
  }

  async close({ id: task }: Task, how: "keep" | "remove" | "delete_branch"): Promise<void> {
    this.requests.closed.add(task);
    this.requests.ended.add(task);
    this.expected.set(task, "either");
    const [keep, delete_branch] = [how === "keep", how === "delete_branch"];
    await this.caller.call("task.close", { task, keep, delete_branch });
    this.expected.set(task, "closed");
  }

  async restore(task: string): Promise<Task> {
    this.expected.set(task, "either");
    this.requests.unfinishedRestores.add(task);
    const restored = await this.caller.call("task.restore", { task });
    this.requests.unfinishedRestores.delete(task);
    this.expected.set(task, "open");
    return restored;
  }

  async land(task: Task, method: "merge" | "squash" | "rebase"): Promise<void> {
    const edits = this.ledger.edits.filter((edit) => edit.task === task.id);
    this.requests.landings.set(task, edits);
    const [started] = await this.caller.call("landing.start", { tasks: [task.id], method });
    assert.ok(started, "no landing was queued");
    const { state, error } = await this.caller.call("landing.wait", { landing: started.id });
    if (error) throw new Refusal("landing.wait", error);
    assert.equal(state, "landed");
    for (const edit of edits) this.landed.add(edit);
  }

  prompt(task: Task, random: Random): Promise<void> {
    return this.#queue(task, [this.#compose(random)]);
  }

  agentOf({ id, name }: Task): string {
    const session = this.sessions.find(({ task, status }) => task === id && status === "running");
    return session?.id ?? assert.fail(`${name} has no agent`);
  }

  #chooseFor(task: Task, random: Random): Deed {
    const [roll, delay] = [random.between(1, 10), random.between(0, LONGEST_GAP_MS)];
    const method = random.pick(["merge", "squash", "rebase"] as const);
    const how = random.pick(["keep", "remove", "remove", "delete_branch"] as const);
    const texts = Array.from({ length: random.between(1, 2) }, () => this.#compose(random));
    const prompt = () => this.#queue(task, texts);
    // So that the close or the resume meets a turn under way, and a prompt that waits.
    const midTurn = (act: () => Promise<void>) => () =>
      prompt().finally(() => pause(delay).then(act));
    const mayClose = this.#openTasks() > FEWEST_TASKS && !this.#isAnchor(task);

    if (roll <= 2) return [`land ${task.id} by ${method}`, () => this.land(task, method)];
    if (roll === 3) return [`resume ${task.id}`, midTurn(() => this.#resume(task))];
    if (roll <= 6 && mayClose) {
      return [`close ${task.id}, ${how}`, midTurn(() => this.close(task, how))];
    }
    return [`prompt ${task.id}`, prompt];
  }

  #chooseOther(random: Random): Deed | undefined {
    const [roll, folder] = [random.between(1, 10), random.pick(this.repositories)];
    const closed = this.tasks.filter(({ state }) => state === "closed");
    const task = closed[random.between(0, Math.max(closed.length - 1, 0))];
    if (roll === 1) return ["collect", () => this.caller.call("upkeep.run", {})];
    if (this.#openTasks() >= MOST_TASKS) return undefined;
    if (roll <= 5 && task) return [`restore ${task.id}`, () => this.restore(task.id)];
    return [`create in ${folder}`, () => this.create(folder, random)];
  }

  async #queue(task: Task, prompts: Work[]): Promise<void> {
    const session = this.agentOf(task);
    for (const prompt of prompts) {
      const { id } = await this.caller.call("prompt.queue", { session, text: prompt.text });
      this.requests.prompts.push({ ...prompt, task: task.id, id });
    }
  }

  async #resume(task: Task): Promise<void> {
    this.requests.ended.add(task.id);
    await this.caller.call("session.resume", { session: this.agentOf(task) });
  }

  #compose(random: Random): Work {
    return composeWork(++this.#serial, random);
  }

  #openTasks(): number {
    return this.tasks.filter(({ state }) => state === "open").length;
  }

  #isAnchor(task: Task): boolean {
    return this.anchors.some(({ id }) => id === task.id);
  }
}
