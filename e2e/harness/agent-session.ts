// One session of a real agent, as the `berth` command shows and drives it.
import assert from "node:assert/strict";
import { inspect } from "node:util";

import * as v from "valibot";

import type { Agent } from "./agent.ts";
import type { Cli } from "./cli.ts";
import { kill, withDescendants } from "./processes.ts";
import { eventually } from "./waiting.ts";

const KEY_IGNORED_MS = 1500;

const TurnEnd = v.looseObject({ outcome: v.string(), by: v.nullable(v.string()) });
const Activity = v.looseObject({
  state: v.string(),
  since: v.number(),
  request: v.nullable(v.object({ id: v.string(), action: v.string() })),
  last_turn: v.nullable(TurnEnd),
  degraded: v.array(v.string()),
});
const Explanation = v.looseObject({ activity: Activity });
const Session = v.looseObject({
  id: v.string(),
  pid: v.nullable(v.number()),
  host_pid: v.nullable(v.number()),
  status: v.string(),
});
const Prompt = v.looseObject({ id: v.string(), state: v.string(), end: v.nullable(TurnEnd) });
const Item = v.object({ body: v.looseObject({ type: v.string() }) });
const Conversation = v.looseObject({ items: v.array(Item) });
const Child = v.looseObject({ name: v.string(), session: v.nullable(v.string()) });
const Failure = v.object({ stdout: v.pipe(v.string(), v.nonEmpty()) });

type Activity = v.InferOutput<typeof Activity>;

export class AgentSession {
  constructor(
    private readonly berth: Cli,
    private readonly agent: Agent,
    readonly id: string,
  ) {}

  why() {
    return this.berth.json(Explanation, "why", this.id, "--json");
  }

  async activity(): Promise<Activity> {
    return (await this.why()).activity;
  }

  async record() {
    const sessions = await this.berth.json(v.array(Session), "ls", "--all", "--json");
    return sessions.find(({ id }) => id === this.id) ?? assert.fail(`${this.id} is not listed`);
  }

  /** In Agent view. */
  conversation() {
    return this.berth.json(Conversation, "conversation", this.id, "--json");
  }

  children() {
    return this.berth.json(v.array(Child), "child", "ls", "--parent", this.id, "--json");
  }

  /** Repeats a check of the activity until it holds. A failure comes with the evidence. */
  async until<T>(check: (activity: Activity) => T | Promise<T>): Promise<T> {
    try {
      return await eventually(async () => check(await this.activity()));
    } catch (cause) {
      const why = inspect(await this.why(), { depth: null, breakLength: 200 });
      const screen = await this.berth.run("capture", this.id);
      throw new Error(`${this.agent.name}: ${String(cause)}\n${why}\n${screen}`, { cause });
    }
  }

  is(...states: string[]): Promise<Activity> {
    return this.until((activity) => {
      assert.ok(states.includes(activity.state), `it is not ${states.join(" or ")}`);
      return activity;
    });
  }

  shows(pattern: RegExp): Promise<void> {
    return this.berth.shows(this.id, pattern);
  }

  press(keys: string): Promise<void> {
    return this.berth.send(this.id, keys);
  }

  /** Agents ignore a key that comes just after a paste, or as a dialog opens. */
  async #pressUntilTaken(key: string, isTaken: () => Promise<boolean>): Promise<void> {
    let pressedAt = -Infinity;
    await this.until(async () => {
      if (await isTaken()) return;
      if (performance.now() - pressedAt > KEY_IGNORED_MS) {
        await this.press(key);
        pressedAt = performance.now();
      }
      assert.fail(`the key ${JSON.stringify(key)} has had no effect`);
    });
  }

  pressUntil({ key, shows }: { key: string; shows: RegExp }): Promise<void> {
    const isShown = async () => shows.test(await this.berth.run("capture", this.id));
    return this.#pressUntilTaken(key, isShown);
  }

  /** Types a line and submits it, as the user would in the terminal, and waits for `answer`. */
  async type(line: string, answer: RegExp): Promise<void> {
    await this.press(`\x1b[200~${line}\x1b[201~`);
    await this.shows(new RegExp(line));
    await this.pressUntil({ key: "\r", shows: answer });
  }

  /** Queues a prompt, and returns its id. */
  async queue(text: string): Promise<string> {
    return (await this.berth.json(Prompt, "prompt", this.id, text, "--json")).id;
  }

  prompts() {
    return this.berth.json(v.array(Prompt), "queue", this.id, "--json");
  }

  /** How the turn of a queued prompt ends. */
  endOf(prompt: string) {
    return this.until(async () => {
      const found = (await this.prompts()).find(({ id }) => id === prompt);
      return found?.end ?? assert.fail(`the prompt has not ended: ${JSON.stringify(found)}`);
    });
  }

  async completes(text: string): Promise<void> {
    const end = await this.endOf(await this.queue(text));
    assert.equal(end.outcome, "completed", `${this.agent.name}: ${JSON.stringify(end)}`);
  }

  /** What `prompt --wait` prints when it fails. */
  async failsAt(text: string) {
    const { stdout } = await this.berth.run("prompt", this.id, text, "--wait", "--json").then(
      (printed) => assert.fail(`it succeeded: ${printed}`),
      (error) => (v.is(Failure, error) ? error : Promise.reject(error)),
    );
    return v.parse(v.looseObject({ ...TurnEnd.entries, end: TurnEnd }), JSON.parse(stdout));
  }

  /** Answers in place where Berth offers that, and otherwise in the terminal. */
  async answer(verdict: "approve" | "deny"): Promise<void> {
    const { request } = await this.is("needs_approval");
    if (request) await this.berth.run(verdict, request.id);
    else await this.answerInTerminal(verdict);
  }

  async answerInTerminal(verdict: "approve" | "deny"): Promise<void> {
    const { shows, allow, deny } = this.agent.approval;
    await this.shows(shows);
    const { since } = await this.is("needs_approval");
    const hasMovedOn = async () => (await this.activity()).since !== since;
    await this.#pressUntilTaken(verdict === "approve" ? allow : deny, hasMovedOn);
  }

  /** As a power cut would: the host goes first, so it records nothing. */
  async loseHost(): Promise<void> {
    const { host_pid } = await this.record();
    await kill(...withDescendants(host_pid ?? assert.fail("it has no host")));
    await eventually(async () => assert.equal((await this.record()).status, "interrupted"));
  }

  async resume(): Promise<AgentSession> {
    const { id } = await this.berth.json(Session, "resume", this.id, "--json");
    return new AgentSession(this.berth, this.agent, id);
  }

  async stop(): Promise<void> {
    await this.berth.run("stop", this.id);
  }
}
