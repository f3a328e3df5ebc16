// From Ctrl+C until the prompt is back on a screen that `yes` was flooding.
import { setTimeout as pause } from "node:timers/promises";

import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { compare, pauseBetween, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { terminalLine, untilDrawn } from "./stopwatch.ts";
import { addTasks, launchOn, taskNames } from "./tasks.ts";

const TARGET_MS = 200;
/** For every buffer on the way to fill. */
const FLOOD_MS = [1500, 3000] as const;
const REST_MS = 1000;

export async function interrupt(sandbox: Sandbox, plan: Plan): Promise<Result> {
  sandbox.link("yes", findProgram("yes"));
  const names = taskNames(plan.sessions);
  await addTasks(sandbox, await sandbox.repository("project"), names);
  const app = await launchOn(sandbox, names[0]);

  const sample = async () => {
    await pause(REST_MS);
    await app.page.runInShell("yes");
    await app.page.shows("terminal", /^y$/);
    await pauseBetween(FLOOD_MS);
    return untilDrawn(sandbox, app, { modifiers: "ctrl", key: "c" }, terminalLine("$"));
  };
  const [stopped] = await compare(plan.interrupts, [{ name: "Berth", sample }]);
  const what = "Ctrl+C until `yes` has stopped on screen";
  return {
    figures: [{ what: `${what}, ms`, summaries: [stopped] }],
    goals: [
      { what, value: stopped.median, unit: "ms", target: TARGET_MS },
      { what: `${what}, 90th percentile`, value: stopped.p90, unit: "ms", aim: TARGET_MS },
    ],
  };
}
