// A repository that goes away for a while, as one on a drive that is unplugged.
import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";

import type { Damage, Task } from "../../ui/src/api/generated.ts";
import { eventually } from "../harness/waiting.ts";
import type { Fault, Moment } from "./fault.ts";
import type { Stage } from "./stage.ts";

function assertDamage({ api }: Stage, { id: task }: Task, damage: Damage | null): Promise<void> {
  return eventually(async () =>
    assert.equal((await api.call("task.get", { task })).damage, damage),
  );
}

async function assertToldOfAbsence({ stage, random, isWatched }: Moment, task: Task) {
  const { user, app } = stage;
  await assertDamage(stage, task, "repository_missing");
  const folder = stage.repositoryOf(task);
  const refusal = await user.attempt("create", () => user.create(folder, random));
  assert.ok(refusal?.error.message.includes(folder), `no refusal names ${folder}`);
  if (!isWatched) return;
  await app.page.click(task.name);
  await app.page.shows("body", /No repository/);
  stage.figures.count("seen in the window, repository_missing");
}

/** Git links a worktree to wherever the repository is as it makes it. The user must be told. */
async function repairThoseMadeMeanwhile(stage: Stage, folder: string): Promise<void> {
  for (const task of await stage.api.call("task.list", {})) {
    const link = join(task.worktree, ".git");
    if (!existsSync(link) || !readFileSync(link, "utf8").includes(`${folder}-away`)) continue;
    await assertDamage(stage, task, "unlinked");
    await stage.api.call("task.repair", { task: task.id });
    stage.figures.count("worktrees repaired, made as their repository moved");
  }
}

export const REPOSITORY_AWAY: Fault = {
  name: "take a repository away",
  excuses: ["not_found", "git", "launch", "storage"],
  async strike(moment) {
    const { stage, random } = moment;
    const anchor = random.pick(stage.user.anchors);
    const folder = stage.repositoryOf(anchor);
    renameSync(folder, `${folder}-away`);
    await assertToldOfAbsence(moment, anchor);
    // Upkeep must not take the worktrees for orphans, nor forget refs that it could not delete.
    await stage.api.call("upkeep.run", {});
    assert.ok(!existsSync(folder), "something has made the repository's folder again");
    renameSync(`${folder}-away`, folder);
    return async () => {
      await assertDamage(stage, anchor, null);
      await repairThoseMadeMeanwhile(stage, folder);
    };
  },
};
