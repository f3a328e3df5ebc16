import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { untilGone } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";

const REPORTER = `
[agents.reporter]
label = "Reporter"
command = ["sh", "-c", 'echo "asked: $1"; git --no-pager log -1 --format="on: %s"; exec cat', "sh"]
prompt_args = ["{prompt}"]
`;

sceneTest("the keyboard alone chooses a task's prompt, agent and base", async (scene) => {
  const { sandbox } = scene;
  sandbox.configure(REPORTER);
  sandbox.script("claude", "echo the default agent");
  const { app, tasks } = await scene.launchWithTasks("earlier");
  const { page } = app;
  await sandbox.git(tasks[0].worktree, "commit", "--allow-empty", "--message=Earlier work");
  await sandbox.git(tasks[0].worktree, "branch", "release");

  await page.shortcut("newTask");
  await page.shows("dialog", /Claude Code/);
  await page.type("Fix the $HOME page", Key.TAB, "Rep");
  await page.shows("dialog", /Reporter/);
  await page.type(Key.TAB, Key.TAB, Key.TAB, "release", Key.TAB, "homepage", Key.ENTER);

  await page.shows("terminal", /^asked: Fix the \$HOME page\non: Earlier work$/);
  await page.lists("selectedTask", ["homepage"]);
});

sceneTest("a task that cannot start says why and leaves nothing behind", async (scene) => {
  scene.sandbox.configure('[agents.absent]\nlabel = "Absent"\ncommand = ["no-such-program"]\n');
  const { page } = (await scene.launchWithTasks("earlier")).app;
  const branches = () => scene.sandbox.git(join(scene.sandbox.home, "shop"), "branch");
  const before = await branches();

  await page.shortcut("newTask");
  await page.fill("Name", "doomed");
  await page.click("Agent");
  await page.click("Absent");
  await page.click("Start task");

  await page.shows("alerts", /no-such-program/);
  await page.lists("tasks", ["earlier"]);
  assert.equal(await branches(), before);
});

sceneTest("closing a renamed, clean task removes its worktree", async (scene) => {
  const { app, tasks } = await scene.launchWithTasks("draft");
  const [{ pid }] = await scene.berth.sessions();
  await app.page.answerDialog("renameTask", "Final name");
  await app.page.lists("tasks", ["Final name"]);
  assert.equal((await scene.berth.tasks())[0].name, "Final name");

  await app.page.answerDialog("closeTask");
  await app.page.shows("toasts", /worktree was removed/);
  await app.page.lists("tasks", []);
  await untilGone(pid);
  assert.equal(existsSync(tasks[0].worktree), false);
});
