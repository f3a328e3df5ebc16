// Runs every benchmark, or those whose names start as given: `npm run bench -- --quick terminal`.
import { Sandbox } from "../e2e/harness/sandbox.ts";
import { fail } from "../scripts/lib/failure.ts";
import { requirePackages, TO_BENCHMARK } from "../scripts/lib/system-packages.ts";
import { hook } from "./agents/hook.ts";
import { usageImport } from "./agents/import.ts";
import { wake } from "./agents/wake.ts";
import { builtinAgent } from "./builtin/compare.ts";
import { launch } from "./launch.ts";
import type { Result } from "./measure.ts";
import { FULL, QUICK, type Plan } from "./plan.ts";
import { remoteEcho } from "./remote/echo.ts";
import { remoteIdle } from "./remote/idle.ts";
import { remoteOpen } from "./remote/open.ts";
import { describeMachine, describeSection, missesTarget } from "./report.ts";
import { leftovers } from "./scale/leftovers.ts";
import { manySessions } from "./scale/sessions.ts";
import { taskNew } from "./task-new.ts";
import { attach } from "./terminal/attach.ts";
import { echo } from "./terminal/echo.ts";
import { flood } from "./terminal/flood.ts";
import { idle } from "./terminal/idle.ts";
import { memory } from "./terminal/memory.ts";
import { search } from "./terminal/search.ts";
import { stop } from "./terminal/stop.ts";
import { upgrade } from "./upgrade.ts";
import { conversation } from "./window/conversation.ts";
import { costView } from "./window/cost.ts";
import { largeDiff } from "./window/diff.ts";
import { interrupt } from "./window/interrupt.ts";
import { manyTasks } from "./window/many-tasks.ts";
import { status } from "./window/status.ts";
import { hiddenWindow } from "./worktrees/hidden.ts";
import { snapshot } from "./worktrees/snapshot.ts";

type Benchmark = (sandbox: Sandbox, plan: Plan) => Promise<Result>;

const SECTIONS: Record<string, Record<string, Benchmark>> = {
  Terminals: {
    "terminal-flood": flood,
    "terminal-echo": echo,
    "terminal-memory": memory,
    "terminal-idle": idle,
    "terminal-attach": attach,
    "terminal-stop": stop,
    "terminal-search": search,
  },
  "The window": {
    "window-tasks": manyTasks,
    "window-interrupt": interrupt,
    "window-status": status,
    "window-cost": costView,
  },
  "Worktrees and review": {
    "worktree-snapshot": snapshot,
    "worktree-hidden": hiddenWindow,
    "worktree-diff": largeDiff,
  },
  "Agents and usage": { "agent-hook": hook, "usage-import": usageImport },
  "Agent view and children": { conversation, "child-wake": wake },
  "The built-in agent": { "builtin-agent": builtinAgent },
  "Remote machines": {
    "remote-echo": remoteEcho,
    "remote-open": remoteOpen,
    "remote-idle": remoteIdle,
  },
  "Starting a task": {
    "task-small": (sandbox, plan) => taskNew(sandbox, plan, 10),
    "task-large": (sandbox, plan) => taskNew(sandbox, plan, 2000),
  },
  Launch: { launch },
  Upgrade: { upgrade },
  Scale: { "scale-sessions": manySessions, "scale-leftovers": leftovers },
};

const args = process.argv.slice(2);
const plan = args.includes("--quick") ? QUICK : FULL;
const prefixes = args.filter((arg) => arg !== "--quick");
const names = Object.values(SECTIONS).flatMap(Object.keys);
if (prefixes.some((prefix) => !names.some((name) => name.startsWith(prefix)))) {
  fail(`The only option is --quick. The benchmarks are: ${names.join(", ")}.`, 2);
}

function isChosen(name: string): boolean {
  return prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix));
}

async function runChosen(benchmarks: Record<string, Benchmark>): Promise<Result[]> {
  const results: Result[] = [];
  for (const [name, benchmark] of Object.entries(benchmarks)) {
    if (!isChosen(name)) continue;
    console.error(`Running ${name}`);
    const sandbox = new Sandbox();
    results.push(await benchmark(sandbox, plan).finally(() => sandbox.dispose()));
  }
  return results;
}

requirePackages(TO_BENCHMARK);
console.log(describeMachine());
for (const [title, benchmarks] of Object.entries(SECTIONS)) {
  const results = await runChosen(benchmarks);
  if (results.length > 0) console.log(`\n${describeSection(title, results)}\n`);
  if (plan === FULL && results.some(({ goals }) => goals.some(missesTarget))) process.exitCode = 1;
}
