// An agent's prompts, requests and cost, and the queue of launches.
import { HOME } from "../../playing/stage.ts";
import type { Recorder } from "../recorder.ts";
import { SHOP } from "../scenery.ts";
import { present, Worker } from "./worker.ts";

export async function approvals(r: Recorder, worker: Worker): Promise<void> {
  const { session } = worker;
  const prompt = await worker.queue("asks");
  const { request } = await worker.until((activity) => activity.request);
  await r.call("activity.snooze", { session, seconds: 600 });
  await r.call("activity.snooze", { session, seconds: 0 });
  await r.call("approval.answer", { request: present(request).id, allow: true });
  await worker.finishes(prompt);
  await r.call("activity.wait", { session });
  await r.call("activity.dismiss", { session });
  await r.call("activity.watch", { sessions: [] });
  await r.ask("activity.explain", { session });
}

export async function prompts(r: Recorder, worker: Worker): Promise<void> {
  const { session } = worker;
  const held = await worker.hold();
  const [first, second] = [await worker.queue("echo One"), await worker.queue("echo Two")];
  await r.call("prompt.edit", { prompt: second.id, text: "echo Three", position: 0 });
  await r.call("prompt.send_next", { prompt: first.id });
  await r.ask("prompt.list", { session });
  for (const { id } of [first, second]) await r.call("prompt.cancel", { prompt: id });
  await launches(r);
  await r.call("activity.interrupt", { session });
  await worker.finishes(held);
  await r.ask("prompt.history", {});
}

export function limitWork(r: Recorder, value: number | null) {
  return r.call("settings.change", { key: ["limits", "working_tasks"], value });
}

/** While one agent is at work. */
async function launches(r: Recorder): Promise<void> {
  await limitWork(r, 1);
  const queue = async (name: string) =>
    (await r.call("task.create", { folder: SHOP, name, agent: "claude" })).task.id;
  const [started, cancelled] = [await queue("Sooner"), await queue("Never")];
  await r.ask("launch.list", {});
  await r.call("task.close", { task: cancelled, keep: false });
  const session = (await r.call("launch.start", { subject: started })).id;
  await limitWork(r, null);
  await new Worker(r, started, session).until(({ state }) => state === "idle");
  await r.call("task.close", { task: started, keep: false, delete_branch: true });
}

export async function usage(r: Recorder, { task }: Worker): Promise<void> {
  const message = { id: "past", model: "unpriced", usage: { input_tokens: 70, output_tokens: 7 } };
  const line = JSON.stringify({ type: "assistant", sessionId: "past", message });
  await r.write({ "past/past.jsonl": `${line}\n` });
  await r.call("usage.import", { agent: "claude", path: `${HOME}/past` });
  await r.ask("usage.get", { filter: {} });
  await r.ask("usage.export", { filter: { period: "month", task, agent: "claude" } });
  await r.call("budget.set", { scope: "task", id: task, limit_usd: 25 });
  await r.call("budget.set", { scope: "day", limit_usd: 40 });
  await r.ask("budget.list", {});
}

/** The agent kills its own host, and is resumed. */
export async function loss(r: Recorder): Promise<void> {
  const worker = await Worker.hire(r, "Unlucky");
  await worker.queue("kill -9 $PPID");
  await r.call("session.wait", { session: worker.session });
  await r.ask("incident.list", {}, (incidents) => incidents.length > 0);
  await r.call("incident.see", {});
  await r.call("launch.cancel", { subject: worker.session });
  await r.call("session.resume_all", {});
  const isBack = ({ task, activity }: { task: string | null; activity: { state: string } }) =>
    task === worker.task && activity.state === "idle";
  const live = await r.ask("session.list", { scope: "live" }, (all) => all.some(isBack));
  const resumed = await r.call("session.resume", { session: present(live.find(isBack)).id });
  await new Worker(r, worker.task, resumed.id).until(({ state }) => state === "idle");
  await r.call("task.close", { task: worker.task, keep: false });
}
