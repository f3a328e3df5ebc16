// What a user does besides giving prompts.
import assert from "node:assert/strict";

import { eventually } from "../../harness/waiting.ts";
import type { Agent } from "./agent.ts";

const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const IMAGE = Buffer.concat([PNG_SIGNATURE, Buffer.alloc(200_000)]).toString("base64");

async function pasteImage(agent: Agent): Promise<void> {
  await agent.turn(`: ${await agent.api.call("image.save", { png: IMAGE })}`);
}

async function approve(agent: Agent): Promise<void> {
  const prompt = await agent.queue("asks");
  const { id } = await eventually(
    async () => (await agent.get()).activity.request ?? assert.fail("it asks for nothing"),
  );
  await agent.api.call("approval.answer", { request: id, allow: true });
  await agent.ends(prompt, "completed");
}

async function interrupt(agent: Agent): Promise<void> {
  const prompt = await agent.hold();
  await agent.api.call("activity.interrupt", { session: agent.session });
  await agent.ends(prompt, "interrupted");
}

async function search({ api, task }: Agent): Promise<void> {
  await api.call("output.search", { query: "Worked on turn" });
  await api.call("turn.list", { task });
}

/** The comment is never sent. */
async function review({ api, task }: Agent, comment?: string): Promise<void> {
  const { files, to: tree } = await api.call("diff.get", { task, scope: { kind: "base" } });
  const file = files[0] ?? assert.fail("the agent has changed nothing");
  const { path } = file;
  await api.call("diff.file", { task, file });
  await api.call("review.mark_viewed", { task, path, blob: file.new?.id ?? null, viewed: true });
  const place = { task, tree, path, side: "new", line: 1, last_line: 1 } as const;
  if (comment) await api.call("comment.add", { ...place, text: comment });
  await api.call("review.finish", { task, tree });
}

async function land({ api, task }: Agent, method: "merge" | "squash" | "rebase") {
  for (const { id } of await api.call("landing.start", { tasks: [task], method })) {
    const { state, error } = await api.call("landing.wait", { landing: id });
    assert.equal(state, "landed", error?.message);
  }
}

/** One for each task that stays open. */
export const ERRANDS: ((agent: Agent) => Promise<unknown>)[] = [
  review,
  pasteImage,
  pasteImage,
  approve,
  interrupt,
  (agent) => agent.turn("fails", "failed"),
  search,
];

export const REMOVE = { keep: false, delete_branch: true };

export const BEFORE_REMOVAL: ((agent: Agent) => Promise<unknown>)[] = [
  (agent) => land(agent, "merge"),
  (agent) => land(agent, "squash"),
  (agent) => land(agent, "rebase"),
  (agent) => review(agent, "Why this number?"),
  async ({ api, task }) => {
    await api.call("task.close", { task, ...REMOVE });
    await api.call("task.restore", { task });
  },
];
