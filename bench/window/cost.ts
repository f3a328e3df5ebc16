// Opening the cost view on a year of usage.
import { join } from "node:path";

import { App } from "../../e2e/harness/app.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import { press } from "../../e2e/harness/desktop.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { Transcripts } from "../agents/transcripts.ts";
import { compare, pauseBetween, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { untilDrawn } from "./stopwatch.ts";
import { taskNames } from "./tasks.ts";

const TARGET_MS = 100;
const SHOW_COST = { modifiers: "ctrl+shift", key: "4" };
const REST_MS = [1500, 2000] as const;

/** Has the core count a conversation in each of these folders, on each of the last `days`. */
async function spend(sandbox: Sandbox, transcripts: Transcripts, folders: string[], days: number) {
  const batch = join("transcripts", String(transcripts.calls));
  for (let daysAgo = 0; daysAgo < days; daysAgo += 1) {
    for (const cwd of folders) {
      const { name, text } = transcripts.conversation(cwd, daysAgo, 1);
      sandbox.write(join(batch, name), text);
    }
  }
  await new Cli(sandbox).run("usage", "import", "--agent", "claude", join(sandbox.home, batch));
}

export async function costView(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const berth = new Cli(sandbox);
  const repository = await sandbox.repository("project");
  const worktrees: string[] = [];
  for (const name of taskNames(plan.sessions))
    worktrees.push((await berth.newTask(repository, name)).worktree);
  const inTurn = (_: unknown, index: number) => worktrees[index % worktrees.length] ?? repository;
  const transcripts = new Transcripts();
  await spend(sandbox, transcripts, Array.from({ length: plan.conversationsPerDay }, inTurn), 365);

  const app = await App.launch(sandbox);
  await app.page.click("task-1");
  await app.page.focusedSession();
  await press(`${SHOW_COST.modifiers}+${SHOW_COST.key}`);
  await app.page.click("Year");

  const sample = async () => {
    await press("Escape");
    // Only totals that include this call end the time, so an earlier answer cannot.
    await spend(sandbox, transcripts, [repository], 1);
    await pauseBetween(REST_MS);
    const text = `Cost of ${transcripts.calls.toLocaleString("en")} calls`;
    return untilDrawn(sandbox, app, SHOW_COST, { selector: ".cost-body:has(.breakdown)", text });
  };
  const [opened] = await compare(plan.costViews, [{ name: "Berth", sample }]);
  const what = "Opening the cost view on a year";
  return {
    figures: [{ what: `${what}, ms`, summaries: [opened] }],
    goals: [{ what, value: opened.median, unit: "ms", target: TARGET_MS }],
  };
}
