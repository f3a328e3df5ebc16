// Every task, edit and commit is there, or can be restored.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";

import type { Task } from "../../../ui/src/api/generated.ts";
import { eventually } from "../../harness/waiting.ts";
import { readIn } from "../../harness/work.ts";
import type { Edit } from "../ledger.ts";
import type { Stage, Witnesses } from "../stage.ts";

const UNDER_WAY = ["queued", "merging", "checking"];

function assertSettled(task: Task): void {
  const about = JSON.stringify(task);
  assert.ok(["open", "closed"].includes(task.state) && task.damage === null, about);
  assert.ok(!UNDER_WAY.includes(task.landing?.state ?? ""), about);
  if (task.state === "closed") assert.ok(task.kept ?? task.restorable_until, about);
}

/** Waits until nothing is half done, and each task is as the user was last told. */
export async function checkTasks({ api, user }: Stage): Promise<void> {
  // The next core finishes one unseen. Asking again, as Berth's clients do, waits for that.
  for (const task of user.requests.unfinishedRestores) await user.restore(task);
  await eventually(async () => {
    user.tasks = await api.call("task.list", { closed: "all" });
    user.tasks.forEach(assertSettled);
  });
  const states = new Map(user.tasks.map(({ id, state }) => [id, state]));
  for (const [id, expected] of user.expected) {
    assert.ok(states.has(id), `the task ${id} is gone`);
    if (expected !== "either") assert.equal(states.get(id), expected, id);
  }
}

function assertHas(folder: string, edits: Edit[]): void {
  const texts = new Map<string, string>();
  for (const { file, prompt } of edits) {
    if (!texts.has(file))
      texts.set(file, existsSync(join(folder, file)) ? readIn(folder, file) : "");
    assert.ok(texts.get(file)?.includes(`\nline ${prompt}\n`), `${folder}/${file} lacks ${prompt}`);
  }
}

export function assertHasEdits({ ledger }: Witnesses, { id, worktree }: Task): void {
  assertHas(
    worktree,
    ledger.edits.filter(({ task }) => task === id),
  );
}

export async function assertHasCommits(
  { sandbox, ledger }: Pick<Stage, "sandbox" | "ledger">,
  folder: string,
  tasks: Task[],
) {
  const wanted = ledger.commits.filter(({ task }) => tasks.some(({ id }) => id === task));
  if (wanted.length === 0) return;
  const branches = tasks.map(({ branch }) => `refs/heads/${branch}`);
  const subjects = (await sandbox.git(folder, "log", "--format=%s", ...branches)).split("\n");
  const missing = wanted.filter(({ prompt }) => !subjects.includes(`Prompt ${prompt}`));
  assert.deepEqual(missing, [], "these commits are not on their branch");
}

/** A landing that got no answer counts if Berth now says that it landed. */
async function checkLandings(stage: Stage): Promise<void> {
  const { user, sandbox } = stage;
  for (const [before, edits] of user.requests.landings) {
    const { landing } = user.tasks.find(({ id }) => id === before.id) ?? before;
    const hasLanded = landing?.id !== before.landing?.id && landing?.state === "landed";
    if (hasLanded) for (const edit of edits) user.landed.add(edit);
    await eventually(async () => {
      const args = ["--no-optional-locks", "status", "--porcelain"];
      const changes = await sandbox.git(stage.repositoryOf(before), ...args);
      assert.equal(changes, "", "a landing has left the project's checkout changed");
    });
  }
}

export async function checkWork(stage: Stage): Promise<void> {
  const { user, ledger } = stage;
  const known = new Set(user.tasks.map(({ id }) => id));
  const homeless = ledger.read().edits.filter(({ task }) => !known.has(task));
  assert.deepEqual(homeless, [], "the tasks of these edits are gone");
  await checkLandings(stage);
  for (const anchor of user.anchors) {
    const own = user.tasks.filter(({ project }) => project === anchor.project);
    const onDisk = own.filter(({ state, kept }) => state === "open" || kept);
    for (const task of onDisk) assertHasEdits(stage, task);
    await assertHasCommits(stage, stage.repositoryOf(anchor), onDisk);
    const ids = new Set(own.map(({ id }) => id));
    const landed = [...user.landed].filter(({ task }) => ids.has(task));
    assertHas(stage.repositoryOf(anchor), landed);
  }
}

export async function checkClosedTasks(stage: Stage): Promise<void> {
  const { user, figures } = stage;
  for (const closed of user.tasks.filter(({ state }) => state === "closed")) {
    const task = await user.restore(closed.id);
    assertHasEdits(stage, task);
    await assertHasCommits(stage, task.worktree, [task]);
    await user.close(task, "remove");
    figures.count("closed tasks restored at the end");
  }
}
