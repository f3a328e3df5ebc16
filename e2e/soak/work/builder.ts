// Berth's own agent: one session that stays open, and one each day that is closed after a turn.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import type { Api } from "../../harness/api.ts";
import { BUILTIN, type BuiltinModel, type Step } from "../../harness/builtin-model.ts";
import type { Sandbox } from "../../harness/sandbox.ts";
import type { Totals } from "../sample.ts";
import { startInAgentView } from "./agent.ts";

export const BUILDER = "builder";

/** With fewer, its task would not have the 200 turns that are kept by the first steady day. */
const TURNS_PER_DAY = 7;
/** By then its window has been too small both ways. */
const SHRUNK_BY_DAY = 10;
const FILE = "src/part0.ts";

const call = (name: string, input: Record<string, unknown>): Step => ({ tool: { name, input } });
const mark = (edits: number) => `turn = "${String(edits).padStart(6, "0")}"`;

/** Pruning keeps what the agent has said, so it is this that leads to compaction. */
const ANSWER: Step = {
  text: `The tests pass. ${"The **total** is rounded once, and no caller has to change. ".repeat(8)}`,
};
const LONG_RESULT = call("shell", { command: "cat ~/turn.log ~/turn.log ~/turn.log ~/turn.log" });

function usualSteps(edits: number): Step[] {
  return [
    call("read", { path: FILE }),
    call("edit", { path: FILE, old: mark(edits), new: mark(edits + 1) }),
    call("shell", { command: "head -n 8 ~/turn.log" }),
  ];
}

function jobSteps(id: number): Step[] {
  return [
    call("shell", { command: "echo Serving; sleep 9999", background: true }),
    call("job", { id, stop: true }),
  ];
}

export class Builder {
  #lasting = { session: "", worktree: "" };
  #edits = 0;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly api: Api,
    private readonly model: BuiltinModel,
    private readonly done: Totals,
  ) {}

  async begin(folder: string): Promise<void> {
    const task = { folder, name: BUILDER, agent: BUILTIN };
    this.#lasting = await startInAgentView(this.api, task, this.done);
  }

  async work(day: number): Promise<void> {
    const { session, worktree } = this.#lasting;
    const extras = [[LONG_RESULT], jobSteps(day)];
    for (let turn = 0; turn < TURNS_PER_DAY; turn += 1) {
      await this.#turn(session, worktree, this.#edits++, extras[turn]);
    }
    await this.#visit();
    const shrinkings = Object.values(this.model.shrinkings);
    assert.ok(day < SHRUNK_BY_DAY || !shrinkings.includes(0), "it does not prune and compact");
  }

  async conversation(): Promise<string> {
    const { activity } = await this.api.call("session.get", { session: this.#lasting.session });
    return activity.conversation ?? assert.fail("the builder has no conversation");
  }

  /** Leaves a conversation to expire. */
  async #visit(): Promise<void> {
    const cwd = dirname(dirname(this.sandbox.write(join("notes", FILE), `${mark(0)}\n`)));
    const { id: session } = await this.api.call("session.start", { cwd, agent: BUILTIN });
    this.done.sessions += 1;
    await this.#turn(session, cwd, 0);
    await this.api.call("session.stop", { session });
  }

  async #turn(session: string, folder: string, edits: number, extra: Step[] = []): Promise<void> {
    const { api, model } = this;
    const { prompt: text } = model.plan([...usualSteps(edits), ...extra, ANSWER]);
    this.done.turns += 1;
    const { id: prompt } = await api.call("prompt.queue", { session, text });
    const { end } = await api.call("prompt.wait", { prompt });
    model.assertNothingRefused();
    assert.equal(end?.outcome, "completed", `"${text}" ended so: ${JSON.stringify(end)}`);
    const edited = readFileSync(join(folder, FILE), "utf8");
    assert.ok(edited.includes(mark(edits + 1)), `"${text}" has not edited ${FILE}`);
  }
}
