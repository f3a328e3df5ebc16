import assert from "node:assert/strict";

import { isRunning, untilGone } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

async function shellPid(page) {
  await page.runInShell("echo pid $$");
  return Number((await page.shows("terminal", /^pid (\d+)$/))[1]);
}

/** Presses what brings another session forward, and waits until that one has the keyboard. */
async function toAnotherSession(page, press) {
  const before = await page.focusedSession();
  await press();
  await eventually(async () => assert.notEqual(await page.focusedSession(), before));
}

sceneTest("a task's sessions open, rename, restart and close in tabs", async (scene) => {
  const { app, tasks } = await scene.launchWithTasks("work");
  const { page } = app;
  const first = await shellPid(page);
  await page.answerDialog("renameSession", "editor");

  await toAnotherSession(page, () => page.shortcut("newShell"));
  await page.answerDialog("renameSession", "server");
  await page.lists("tabs", ["editor", "server"]);
  const second = await shellPid(page);
  await page.runInShell("pwd");
  await page.shows("terminal", new RegExp(`^${tasks[0].worktree}$`));

  await toAnotherSession(page, () => page.click("editor"));
  await page.shows("terminal", new RegExp(`^pid ${first}$`));
  await toAnotherSession(page, () => page.answerDialog("restartSession"));
  await untilGone(first);
  await page.lists("tabs", ["editor", "server"]);
  const restarted = await shellPid(page);
  assert.ok(isRunning(restarted) && restarted !== second);

  await page.answerDialog("closeSession");
  await page.lists("tabs", ["server"]);
  await untilGone(restarted);
  await page.shows("terminal", new RegExp(`^pid ${second}$`));
});

sceneTest("an ended session keeps its outcome and output, and restarts", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  await app.page.runInShell("echo last words $((6*7)); exit 3");
  await app.page.shows("outcome", /code 3/);
  await app.quit();
  await scene.berth.run("shutdown");

  const { page } = await scene.launch();
  await page.shows("outcome", /code 3/);
  await page.shows("terminal", /^last words 42$/);

  await page.click("Restart");
  await page.lists("outcome", []);
  await page.runInShell("kill -KILL $$");
  await page.shows("outcome", /SIGKILL/);
});

sceneTest("a withheld variable is named, and reaches a session once allowed", async (scene) => {
  Object.assign(scene.sandbox.env, { DEPLOY_TOKEN: "value-one", OTHER_SECRET: "value-two" });
  const { page } = (await scene.launchWithTasks("work")).app;
  const show = "echo got:$DEPLOY_TOKEN:$OTHER_SECRET";
  await page.runInShell(show);
  await page.shows("terminal", /^got::$/);

  await page.click((await page.shows("statusBar", /\d+ withheld/))[0]);
  await page.shows("withheld", /^DEPLOY_TOKEN$/);
  assert.doesNotMatch((await page.texts("dialog")).join(), /value-one/);
  await page.click("DEPLOY_TOKEN");
  await page.click("Allow 1 variable");
  await page.lists("dialog", []);

  await toAnotherSession(page, () => page.answerDialog("restartSession"));
  await page.runInShell(show);
  await page.shows("terminal", /^got:value-one:$/);
});

sceneTest("a session outside any task stays in view when it ends", async (scene) => {
  const script = "printf '$ '; read -r word; echo got $word; exit 2";
  await scene.berth.run("run", "--detach", "--", "sh", "-c", script);
  const { page } = await scene.launch();
  await page.click("sh");
  await page.runInShell("it");
  await page.shows("outcome", /code 2/);
  await page.shows("terminal", /^got it$/);
});
