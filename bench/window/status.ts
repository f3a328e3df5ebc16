// From a program's report of its state until the sidebar shows it.
import { execFileSync } from "node:child_process";
import { open } from "node:fs/promises";
import { join } from "node:path";

import { Cli } from "../../e2e/harness/cli.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { compare, pauseBetween, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { watchFor } from "./stopwatch.ts";
import { addTasks, launchOn, taskNames } from "./tasks.ts";

const TARGET_MS = 100;
const REST_MS = [500, 1000] as const;
const WORKING = { report: "state=working", text: "working" };
const ASKING = { report: "state=blocked:kind=question", text: "question" };

export async function status(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const repository = await sandbox.repository("project");
  const pipe = join(sandbox.home, "reports");
  execFileSync(findProgram("mkfifo"), [pipe]);
  const task = await new Cli(sandbox).newTask(repository, "reporter", ["--", "cat", pipe]);
  const reports = await open(pipe, "w");
  const names = taskNames(plan.sessions - 1);
  await addTasks(sandbox, repository, names);
  const app = await launchOn(sandbox, names[0]);

  const sample = async (round: number) => {
    const { report, text } = round % 2 === 0 ? WORKING : ASKING;
    const { drawnAt } = await watchFor(app, {
      selector: `[role=treeitem][data-task="${task.id}"]`,
      text,
    });
    await pauseBetween(REST_MS);
    const reportedAt = Date.now();
    await reports.write(`\x1b]7501;${report}\x1b\\`);
    return (await drawnAt) - reportedAt;
  };
  const [shown] = await compare(plan.statusReports, [{ name: "Berth", sample }]);
  await reports.close();

  const what = "A status report until the sidebar shows it";
  return {
    figures: [{ what: `${what}, ms`, summaries: [shown] }],
    goals: [
      { what, value: shown.median, unit: "ms", target: TARGET_MS },
      { what: `${what}, 90th percentile`, value: shown.p90, unit: "ms", aim: TARGET_MS },
    ],
  };
}
