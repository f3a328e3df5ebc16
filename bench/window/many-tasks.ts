// Switching between full tasks, and what the window uses once it has shown them all.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import type { App } from "../../e2e/harness/app.ts";
import { withDescendants } from "../../e2e/harness/processes.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { pauseBetween, summarise, type Figure, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { cpuMs, pssMiB } from "../usage.ts";
import { terminalLine, untilDrawn } from "./stopwatch.ts";
import { addTasks, lastLineOf, launchOn, taskNames } from "./tasks.ts";

const TARGET_SWITCH_MS = 50;
const TARGET_OF_ONE_SESSION = 1.25;
const TARGET_IDLE_PERCENT = 1;
const NEXT_TASK = { modifiers: "ctrl+shift", key: "j" };
/** Some switches meet the work that the window put off at the last one, and some come after it. */
const STAY_MS = [500, 2000] as const;
const SETTLE_MS = 5000;
const IDLE_STRETCHES = 6;

/** Goes once round the tasks, from the first back to the first, and times each switch. */
export async function lap(sandbox: Sandbox, app: App, [first, ...others]: [string, ...string[]]) {
  const times: number[] = [];
  for (const task of [...others, first]) {
    await pauseBetween(STAY_MS);
    times.push(await untilDrawn(sandbox, app, NEXT_TASK, terminalLine(lastLineOf(task))));
  }
  return times;
}

/** WebKit collects garbage once, some seconds after the last switch, so the first stretch costs more. */
async function atRest(app: App, plan: Plan, stretches: number) {
  await pause(SETTLE_MS);
  const pids = withDescendants(app.pid);
  assert.ok(pids.length > 1, "the webview's processes were not found");
  const idleMs = plan.idleSeconds * 1000;
  const [started, before] = [performance.now(), cpuMs(pids)];
  const percentSoFar = () => ((cpuMs(pids) - before) / (performance.now() - started)) * 100;
  await pause(idleMs);
  const first = { firstCpuPercent: percentSoFar(), pss: pssMiB(pids) };
  await pause(idleMs * (stretches - 1));
  return { ...first, cpuPercent: percentSoFar() };
}

function figure(what: string, samples: number[]): Figure {
  return { what, summaries: [summarise("Berth", samples)] };
}

export async function manyTasks(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const repository = await sandbox.repository("project");
  const names = taskNames(plan.sessions);
  const [first, ...others] = names;
  await addTasks(sandbox, repository, [first]);
  const alone = await launchOn(sandbox, first);
  const one = await atRest(alone, plan, 1);
  await alone.quit();

  await addTasks(sandbox, repository, others);
  const app = await launchOn(sandbox, first);
  const times: number[] = [];
  while (times.length < plan.laps * names.length) times.push(...(await lap(sandbox, app, names)));
  const all = await atRest(app, plan, IDLE_STRETCHES);

  const { median, p90 } = summarise("Berth", times);
  const pss = `PSS after visiting ${plan.sessions} sessions`;
  return {
    figures: [
      figure("Switching to a task for the first time, ms", times.slice(0, others.length)),
      figure("Switching back to a task, ms", times.slice(others.length)),
      figure("PSS with one session, MiB", [one.pss]),
      figure(`${pss}, MiB`, [all.pss]),
      figure(`CPU in the first ${plan.idleSeconds} s of idling, % of a core`, [
        all.firstCpuPercent,
      ]),
    ],
    goals: [
      { what: "Switching task", value: median, unit: "ms", target: TARGET_SWITCH_MS },
      { what: "Switching task, 90th percentile", value: p90, unit: "ms", aim: TARGET_SWITCH_MS },
      { what: pss, value: all.pss / one.pss, unit: "x one session", target: TARGET_OF_ONE_SESSION },
      {
        what: `Idle CPU over ${plan.idleSeconds * IDLE_STRETCHES} s`,
        value: all.cpuPercent,
        unit: "% of a core",
        target: TARGET_IDLE_PERCENT,
      },
    ],
  };
}
