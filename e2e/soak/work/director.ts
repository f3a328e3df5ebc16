// An agent in Agent view that stays open, and has a child each day.
import assert from "node:assert/strict";

import type { Api } from "../../harness/api.ts";
import { ACP_STAND_IN } from "../../harness/conversation.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Totals } from "../sample.ts";
import { startInAgentView, TOKENS_PER_TURN } from "./agent.ts";
import { REMOVE } from "./errands.ts";

export const DIRECTOR = "director";

const WORK = String.raw`spends(${TOKENS_PER_TURN}); thinks('Where is it?'); floods(2, 5);
tool('e', 'Edit', kind => 'edit', status => 'completed',
  content => [{ type => 'diff', path => '/a.ts', oldText => "floor\n", newText => "round\n" }]);
says($_) for 'It is **', "mended**.\n\n~~~ts\n", "const total = 1;\n~~~\n"`;

export class Director {
  private constructor(
    private readonly api: Api,
    private readonly session: string,
    private readonly done: Totals,
  ) {}

  static async hire(api: Api, folder: string, done: Totals): Promise<Director> {
    const task = { folder, name: DIRECTOR, agent: ACP_STAND_IN };
    const { session } = await startInAgentView(api, task, done);
    return new Director(api, session, done);
  }

  async work(turns: number): Promise<void> {
    for (let turn = 0; turn < turns; turn += 1) await this.#turn("1", "completed");
    await this.#turn("asks('make')", "completed", (request) =>
      this.api.call("approval.answer", { request, allow: true }),
    );
    await this.#turn("request('make'); until_cancel", "interrupted", () =>
      this.api.call("activity.interrupt", { session: this.session }),
    );
    await this.#delegate();
  }

  async #turn(then: string, outcome: string, answer?: (request: string) => Promise<unknown>) {
    const { api, session } = this;
    this.done.turns += 1;
    const { id: prompt } = await api.call("prompt.queue", { session, text: `${WORK}; ${then}` });
    if (answer) await answer(await eventually(() => this.#request()));
    assert.equal((await api.call("prompt.wait", { prompt })).end?.outcome, outcome);
  }

  async #request(): Promise<string> {
    const { activity } = await this.api.call("session.get", { session: this.session });
    return activity.request?.id ?? assert.fail("it asks for nothing");
  }

  async #delegate(): Promise<void> {
    const { api, session: parent, done } = this;
    const { id: task } = await api.call("child.start", { parent, prompt: WORK });
    for (const total of ["tasks", "sessions", "turns"] as const) done[total] += 1;
    const { children } = await api.call("child.wait", { parent });
    assert.deepEqual(
      children.map(({ end }) => end?.outcome),
      ["completed"],
    );
    await api.call("task.close", { task, ...REMOVE });
  }
}
