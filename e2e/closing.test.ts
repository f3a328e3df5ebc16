import assert from "node:assert/strict";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, withScripts, writeIn } from "./harness/work.ts";

sceneTest("removing, keeping and releasing a worktree can each be undone", async (scene) => {
  const { sandbox, berth } = scene;
  const files = { ".gitignore": ".env\nnode_modules\n", ...withScripts({ teardown: "exit 3" }) };
  const shop = await sandbox.repository("shop", files);
  await berth.run("script", "approve", "--repo", shop);
  const { worktree, branch } = await berth.newTask(shop, "draft");
  await sandbox.git(worktree, "commit", "--allow-empty", "--message=Unlanded");
  const work = { "notes.txt": "precious\n", ".env": "KEY=1\n" };
  writeIn(worktree, { ...work, "node_modules/a/index.js": "", "web/node_modules/b.js": "" });
  const hasBranch = async () => (await sandbox.git(shop, "branch", "--list", `${branch}`)) !== "";
  const isBack = async () => {
    await page.lists("selectedTask", ["draft"]);
    await page.shows("heading", /No sessions/);
    for (const [name, text] of Object.entries(work)) assert.equal(readIn(worktree, name), text);
    assert.equal(await sandbox.git(worktree, "log", "-1", "--format=%s"), "Unlanded");
  };
  const { page } = await scene.launch();
  await page.click("draft");

  await page.shortcut("closeTask");
  await page.shows("dialog", /for 14 days[^]*1 uncommitted file and 1 unlanded commit/);
  await page.lists("dropped", ["node_modules", "web/node_modules"]);
  await page.click("Delete the branch too");
  await page.click("Close task");
  await page.shows("toasts", /Could not close “draft”[^]*teardown/);
  assert.ok(existsSync(join(worktree, "node_modules")));
  await page.click("Choose how to close it");
  await page.shows("dialog", /node_modules/);
  await page.click("Skip the teardown script");
  await page.click("Close task");
  await page.shows("toasts", /worktree was removed/);
  assert.deepEqual([existsSync(worktree), await hasBranch()], [false, false]);
  await page.click("Undo");
  await isBack();
  assert.ok(await hasBranch());

  await page.shortcut("closeTask");
  await page.click("Keep the worktree");
  await page.click("Close task");
  await page.shows("tasks", /^draft\s+Kept$/);
  assert.equal(readIn(worktree, ".env"), "KEY=1\n");
  await page.click("Release worktree");
  await page.shows("dialog", /1 uncommitted file/);
  await page.click("Skip the teardown script");
  await page.click("Remove worktree");
  await page.lists("tasks", []);
  await page.lists("closedTasks", ["draft"]);
  assert.equal(existsSync(worktree), false);
  await page.click("Restore draft");
  await isBack();
});

sceneTest("a damaged task says what is wrong, and is repaired or closed", async (scene) => {
  const { sandbox } = scene;
  const { app, tasks } = await scene.launchWithTasks("cart");
  const { page } = app;
  const [{ id, worktree }] = tasks;
  writeIn(worktree, { "notes.txt": "precious\n" });
  await scene.berth.run("turn", "mark", id);
  const repair = async (control: string, ...keys: string[]) => {
    await page.click(control);
    if (keys.length > 0) await page.type(...keys);
    await page.shows("landing", /Ready to land on main/);
    await page.lists("alerts", []);
    assert.equal(await sandbox.git(worktree, "status", "--short"), "?? notes.txt");
  };

  rmSync(worktree, { recursive: true });
  await page.shows("alerts", /This task's folder is missing/);
  await page.shows("tasks", /Missing/);
  await repair("Repair");

  // In one step, since git may be writing there.
  renameSync(join(sandbox.home, "shop", ".git", "worktrees"), join(sandbox.home, "pruned"));
  await page.shows("alerts", /Git no longer knows this worktree/);
  await repair("Repair");

  renameSync(join(sandbox.home, "shop"), join(sandbox.home, "store"));
  await page.shows("alerts", /The project's folder has been moved or deleted/);
  await repair("Locate the repository", "~/store", Key.ENTER);

  rmSync(worktree, { recursive: true });
  await page.shows("tasks", /Missing/);
  await page.answerDialog("closeTask");
  await page.lists("tasks", []);
  await eventually(async () => assert.deepEqual(await scene.berth.sessions(), []));
});
