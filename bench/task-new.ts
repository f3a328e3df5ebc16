// `berth task new` beside the `git worktree add` that it has to run.
import { join } from "node:path";

import { Cli } from "../e2e/harness/cli.ts";
import type { Sandbox } from "../e2e/harness/sandbox.ts";
import { compare, timed, type Result } from "./measure.ts";
import type { Plan } from "./plan.ts";

const TARGET_MS = 100;

function sourceFiles(count: number): Record<string, string> {
  const file = (n: number) => [
    `src/module-${n % 50}/file-${n}.ts`,
    `export const value${n} = ${n};\n`.repeat(80),
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));
}

async function bareWorktree(sandbox: Sandbox, repository: string, name: string): Promise<number> {
  const folder = join(sandbox.home, "worktrees", name);
  const ms = await timed(() => sandbox.git(repository, "worktree", "add", "-b", name, folder));
  await sandbox.git(repository, "worktree", "remove", folder);
  return ms;
}

async function berthTask(berth: Cli, repository: string, name: string): Promise<number> {
  const start = performance.now();
  const task = await berth.newTask(repository, name, ["--", "cat"]);
  const ms = performance.now() - start;
  await berth.run("task", "close", task.id);
  return ms;
}

export async function taskNew(sandbox: Sandbox, plan: Plan, files: number): Promise<Result> {
  const berth = new Cli(sandbox);
  const repository = await sandbox.repository("project", sourceFiles(files));
  const [git, warm, cold] = await compare(plan.newTasks, [
    {
      name: "`git worktree add -b`",
      sample: (round) => bareWorktree(sandbox, repository, `bare-${round}`),
    },
    {
      name: "`berth task new`",
      // Each round's cold start leaves a core running, and the first round is not counted.
      sample: (round) => berthTask(berth, repository, `warm-${round}`),
    },
    {
      name: "the same, core not running",
      sample: async (round) => {
        await berth.run("shutdown");
        return berthTask(berth, repository, `cold-${round}`);
      },
    },
  ]);
  const size = `${files.toLocaleString("en")} files`;
  const overhead = warm.median - git.median;
  return {
    figures: [{ what: `${size}, ms`, summaries: [git, warm, cold] }],
    goals: [{ what: `Above git, ${size}`, value: overhead, unit: "ms", target: TARGET_MS }],
  };
}
