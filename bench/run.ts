// Runs every benchmark, or those whose names start as given: `npm run bench -- launch`.
import { Sandbox } from "../e2e/harness/sandbox.ts";
import { fail } from "../scripts/lib/failure.ts";
import { launch } from "./launch.ts";
import type { Result } from "./measure.ts";
import { describeMachine, describeResult, isMet } from "./report.ts";
import { taskNew } from "./task-new.ts";

const BENCHMARKS: Record<string, (sandbox: Sandbox) => Promise<Result>> = {
  "task-small": (sandbox) => taskNew(sandbox, 10),
  "task-large": (sandbox) => taskNew(sandbox, 2000),
  launch,
};

const prefixes = process.argv.slice(2);
const chosen = Object.entries(BENCHMARKS).filter(
  ([name]) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)),
);
if (chosen.length === 0) fail(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}.`, 2);

console.log(describeMachine());
for (const [, benchmark] of chosen) {
  const sandbox = new Sandbox();
  const result = await benchmark(sandbox).finally(() => sandbox.dispose());
  console.log(`\n${describeResult(result)}`);
  if (result.goals.some((goal) => goal.kind === "target" && !isMet(goal))) process.exitCode = 1;
}
