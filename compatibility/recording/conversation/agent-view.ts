// An agent in Agent view, and its child.
import type { ConversationPage } from "../../../ui/src/api/generated.ts";
import type { Recorder } from "../recorder.ts";
import { LONG_TURN, TALKER } from "../scenery.ts";
import { present, Worker } from "./worker.ts";

export const LEAD = "Lead";

/** The number of the first text that is too long to be in its item. */
export function longTextIn({ items }: ConversationPage): number {
  return Number(present(/"whole":(\d+)/.exec(JSON.stringify(items)))[1]);
}

export async function agentView(r: Recorder): Promise<void> {
  const options = { view: "agent", delegates: true, effort: "low", mode: "yolo" } as const;
  const lead = await Worker.hire(r, LEAD, { agent: TALKER, options });
  const { task, session } = lead;
  await r.ask("conversation.read", { session }, ({ controls }) => controls);
  await r.call("conversation.choose", { session, picker: "effort", value: "high" });
  await lead.turn(LONG_TURN);
  const page = await r.ask("conversation.read", { session, from: 0, limit: 50 });
  await r.ask("conversation.follow", { session, after: 0, from: 0, limit: 2 });
  await r.ask("conversation.text", { session, whole: longTextIn(page), from: 0 });
  await children(r, session);
  await r.call("task.close", { task, keep: true });
}

async function children(r: Recorder, parent: string): Promise<void> {
  const prompt = "`echo Helped > help.txt`; says('Helped.'); spends(50)";
  const choices = { agent: TALKER, model: "claude-sonnet-4-6", effort: "low", budget_usd: 1 };
  const { id: child } = await r.call("child.start", { parent, prompt, name: "Helper", ...choices });
  const waiting = { parent, children: [child], any: true, timeout_ms: 60_000 };
  const { children } = await r.ask("child.wait", waiting);
  const helper = new Worker(r, child, present(children[0]?.session));
  await helper.finishes(await r.call("child.prompt", { child, text: "says('Checked.')" }));
  await r.ask("child.list", { parent });
  await r.ask("child.read", { child, what: "result", whole: true });
  await r.ask("child.read", { child, what: "diff", from: 0 });
  await r.call("child.stop", { child });
  await r.call("task.close", { task: child, keep: false, delete_branch: true });
}
