// The stand-in agent and the projects in which it works.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";

import { FULL_HISTORY_LINES, logOfLines } from "../../../bench/build-log.ts";
import type { Prompt } from "../../../ui/src/api/generated.ts";
import type { Api } from "../../harness/api.ts";
import { asFile, sourceLines } from "../../harness/review.ts";
import type { Sandbox } from "../../harness/sandbox.ts";
import { installStandIn } from "../../harness/stand-in.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Totals } from "../sample.ts";

const LINES_PER_TURN = 40;
/** More than a project has open tasks, so that each task has one to itself. */
export const FILES = 8;
export const TOKENS_PER_TURN = 1200;

/** Every turn is of one size, so that whatever grows is Berth's doing. */
const VERBS = `
printed=$(< ~/turn.log) module=$(< ~/module.ts)
work() {
  printf 'export const turn = "%06d";\\n%s\\n' "$2" "$module" > "src/part$1.ts"
  printf '%s\\nWorked on turn %06d\\n' "$printed" "$2"
  spend "$2" ${TOKENS_PER_TURN}
  hook PostToolUse
}
hold() { echo Holding; until_escape; }
fill_scrollback() { cat ~/history.log; }`;

const MODULE = asFile(sourceLines("value", 30));

const PRINTED = logOfLines(LINES_PER_TURN);
const HISTORY = PRINTED.repeat(FULL_HISTORY_LINES / LINES_PER_TURN);

export function installAgent(sandbox: Sandbox): void {
  sandbox.write("turn.log", PRINTED);
  sandbox.write("history.log", HISTORY);
  sandbox.write("module.ts", MODULE);
  installStandIn(sandbox, VERBS);
}

/**
 * A bridge prints each turn to its host, which would rightly grow for months. These lines go
 * straight to that pipe, since in the conversation they would weigh on the window.
 */
async function fillBridgesScrollback(api: Api, session: string): Promise<void> {
  const bridge = await eventually(async () => {
    const { pid, activity } = await api.call("session.get", { session });
    assert.equal(activity.state, "idle");
    return pid ?? assert.fail(`${session} has no bridge`);
  });
  await writeFile(`/proc/${bridge}/fd/2`, HISTORY);
  await eventually(async () => {
    const text = await api.call("session.capture", { session, scrollback: true });
    // The rows of a wrapped line come as one.
    const lines = text.split("\n").length;
    assert.ok(lines > FULL_HISTORY_LINES / 2, `${session} has only ${lines} lines`);
  });
}

export async function startInAgentView(
  api: Api,
  request: { folder: string; name: string; agent: string },
  done: Totals,
) {
  const { task, session } = await api.call("task.create", request);
  done.tasks += 1;
  done.sessions += 1;
  const id = session?.id ?? assert.fail(`the ${request.name} is queued`);
  await fillBridgesScrollback(api, id);
  return { session: id, worktree: task.worktree };
}

export function makeProject(sandbox: Sandbox, name: string): Promise<string> {
  const contents = `export const turn = "000000";\n${MODULE}`;
  const files = Array.from({ length: FILES }, (_, part) => [`src/part${part}.ts`, contents]);
  return sandbox.repository(name, Object.fromEntries(files));
}

/** A task, and the session that is its agent now. */
export class Agent {
  constructor(
    readonly api: Api,
    readonly task: string,
    public session: string,
    /** The file that it edits. */
    private readonly part: number,
    private readonly done: Totals,
  ) {}

  async turn(then = "", outcome = "completed"): Promise<void> {
    await this.ends(await this.queue(then), outcome);
  }

  /** A turn that does the usual work, and `then` this shell code. */
  queue(then: string): Promise<Prompt> {
    this.done.turns += 1;
    const text = `work ${this.part} ${this.done.turns}; ${then}`;
    return this.api.call("prompt.queue", { session: this.session, text });
  }

  async ends({ id }: Prompt, outcome: string): Promise<void> {
    const { end, text } = await this.api
      .call("prompt.wait", { prompt: id })
      .catch((cause: unknown) => this.#failWithState(cause));
    assert.equal(end?.outcome, outcome, `"${text}" ended so: ${JSON.stringify(end)}`);
  }

  async #failWithState(cause: unknown): Promise<never> {
    const { session } = this;
    const state = JSON.stringify(await this.api.call("activity.explain", { session }));
    const screen = await this.api.call("session.capture", { session, scrollback: false });
    throw new Error(`A prompt to ${session} did not end.\n${state}\n${screen}`, { cause });
  }

  /** Begins a turn that lasts until it is interrupted. */
  async hold(): Promise<Prompt> {
    const prompt = await this.queue("hold");
    await eventually(async () => {
      const screen = { session: this.session, scrollback: false };
      assert.match(await this.api.call("session.capture", screen), /Holding\s*$/);
    });
    return prompt;
  }

  get() {
    return this.api.call("session.get", { session: this.session });
  }
}
