// How often git is started for idle tasks, with the window on screen and with it minimised.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import * as desktop from "../../e2e/harness/desktop.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { summarise, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { addTasks, launchOn, taskNames } from "../window/tasks.ts";

/** For a look that was under way to end. */
const SETTLE_MS = 2000;

export async function hiddenWindow(sandbox: Sandbox, plan: Plan): Promise<Result> {
  sandbox.script("git", `echo "$*" >> '${sandbox.home}/gits'; exec '${findProgram("git")}' "$@"`);
  const names = taskNames(plan.sessions);
  await addTasks(sandbox, await sandbox.repository("project"), names);
  const app = await launchOn(sandbox, names[0]);
  const count = async () => {
    await pause(SETTLE_MS);
    const before = sandbox.lines("gits").length;
    await pause(plan.hiddenSeconds * 1000);
    return sandbox.lines("gits").length - before;
  };

  const shown = await count();
  assert.ok(shown > 0, "the core's git is not being counted");
  await desktop.minimise(await desktop.onlyWindowOf([app.pid]));
  const hidden = await count();

  const what = `Git processes in ${plan.hiddenSeconds} s, ${names.length} idle tasks`;
  return {
    figures: [{ what: `${what}, window shown`, summaries: [summarise("Berth", [shown])] }],
    goals: [{ what: `${what}, window hidden`, value: hidden, target: 0 }],
  };
}
