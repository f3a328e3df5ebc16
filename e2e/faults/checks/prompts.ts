// Each prompt that Berth took runs once, or Berth shows why it did not.
import assert from "node:assert/strict";

import { eventually } from "../../harness/waiting.ts";
import type { Stage, Witnesses } from "../stage.ts";
import type { GivenPrompt } from "../user.ts";

/** Waits until every agent is between turns, with nothing queued. */
export async function untilQuiet({ api, user, ledger }: Stage): Promise<void> {
  await eventually(async () => {
    user.sessions = await api.call("session.list", { scope: "open" });
    const { agents } = ledger.read();
    for (const { id, status, activity, view } of user.sessions) {
      const about = `${id} is ${status}: ${JSON.stringify(activity)}`;
      assert.equal(activity.queued, 0, about);
      if (status !== "running" || view === "agent") continue;
      assert.ok(agents.has(id) && ["idle", "done"].includes(activity.state), about);
    }
  });
}

async function untilEnded({ api }: Stage, { id }: GivenPrompt): Promise<void> {
  if (id) await api.call("prompt.wait", { prompt: id });
}

/** Its agent was ended between taking it and starting on it, or its task was closed first. */
async function assertAccountedFor({ api, user, figures }: Stage, prompt: GivenPrompt) {
  const task = await api.call("task.get", { task: prompt.task });
  if (!prompt.id) return assert.equal(task.prompt, prompt.text);
  const sessions = await api.call("session.list", { scope: "all" });
  const own = sessions.filter((session) => session.task === task.id);
  const lists = await Promise.all(own.map(({ id }) => api.call("prompt.list", { session: id })));
  const found = lists.flat().find(({ id }) => id === prompt.id);
  const about = `prompt ${prompt.number} never ran: ${JSON.stringify(found)}`;
  assert.ok(found?.end && found.end.outcome !== "completed", about);
  if (found.state === "cancelled") assert.ok(user.requests.closed.has(task.id), about);
  figures.count(`prompts that never ran, shown as ${found.state} and ${found.end.outcome}`);
}

export async function checkPrompts(stage: Stage): Promise<void> {
  const { ledger, user, figures } = stage;
  const { prompts, ended } = user.requests;
  for (const prompt of prompts) {
    await eventually(async () => {
      if (ledger.read().runs.has(prompt.number)) return untilEnded(stage, prompt);
      assert.ok(ended.has(prompt.task), `prompt ${prompt.number} (${prompt.id}) never ran`);
      await assertAccountedFor(stage, prompt);
    });
  }
  figures.count("prompts acknowledged", prompts.length);
  const repeated = [...ledger.runs].filter(([, runs]) => runs > 1);
  assert.deepEqual(repeated, [], "these prompts ran more than once");
}

export async function checkTurns({ api }: Witnesses, tasks: string[]): Promise<void> {
  for (const task of tasks) {
    const prompts = (await api.call("turn.list", { task })).flatMap(({ prompt }) => prompt ?? []);
    assert.deepEqual(prompts, [...new Set(prompts)], `${task} has two turns for one prompt`);
  }
}
