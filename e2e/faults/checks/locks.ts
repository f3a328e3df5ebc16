// Git leaves a lock now and then when it is ended, however politely. No other may be found.
import assert from "node:assert/strict";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";

import type { Task } from "../../../ui/src/api/generated.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Stage } from "../stage.ts";

const A_MINUTE_MS = 60_000;

function locksOf({ worktree, branch }: Task): string[] {
  const record = readFileSync(join(worktree, ".git"), "utf8").replace("gitdir:", "").trim();
  const names = ["index", "HEAD", `../../refs/heads/${branch}`];
  return names.map((name) => join(record, `${name}.lock`)).filter(existsSync);
}

/** Berth must show them once they are stale, and its repair must be enough. */
async function repair({ api, figures }: Stage, task: Task): Promise<void> {
  const earlier = new Date(Date.now() - A_MINUTE_MS);
  for (const lock of locksOf(task)) utimesSync(lock, earlier, earlier);
  await eventually(async () => {
    const { git } = await api.call("worktree.status", { task: task.id });
    assert.ok(git?.locked_since, `the lock of ${task.name} is not shown`);
  });
  await api.call("task.repair", { task: task.id });
  figures.count("locks repaired, of a git that a fault had ended");
}

export async function checkLocks(stage: Stage): Promise<void> {
  const { user, ledger } = stage;
  const { landings, refusals } = user.requests;
  const cutLandings = refusals.length > 0 ? [...landings.keys()].map(({ id }) => id) : [];
  for (const task of user.tasks.filter(({ state }) => state === "open")) {
    const wasCut = ledger.read().takeUnfinishedCommits(task.id) || cutLandings.includes(task.id);
    if (wasCut && locksOf(task).length > 0) await repair(stage, task);
    await eventually(() => assert.deepEqual(locksOf(task), [], "no ended git has left these"));
  }
}
