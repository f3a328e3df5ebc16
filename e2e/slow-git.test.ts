import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";

import { Key } from "selenium-webdriver";

import { isRunning } from "./harness/processes.ts";
import { findProgram } from "./harness/sandbox.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

/** Replaces `git` with one that hangs for as long as the file ~/hang exists. */
function installSlowGit(sandbox) {
  const log = sandbox.write("hung", "");
  sandbox.script(
    "git",
    `[ -e ~/hang ] && echo $$ >> ~/hung
     while [ -e ~/hang ]; do sleep 0.05; done
     exec '${findProgram("git")}' "$@"`,
  );
  return () => readFileSync(log, "utf8").split("\n").map(Number).filter(isRunning);
}

/** Asks the program what size it has, and returns it once the window draws as many rows. */
function sizeSeenByProgram(page, label) {
  let attempt = 0;
  return eventually(async () => {
    attempt += 1;
    await page.runInShell(`echo ${label}${attempt} $(stty size)`);
    const [, rows, cols] = await page.shows(
      "terminal",
      RegExp(`^${label}${attempt} (\\d+) (\\d+)$`),
    );
    assert.equal(Number(rows), (await page.texts("terminal")).length);
    return { rows: Number(rows), cols: Number(cols) };
  });
}

sceneTest("slow_git_never_freezes_the_window", async (scene) => {
  const hungGits = installSlowGit(scene.sandbox);
  scene.sandbox.script("claude", "echo the agent has started; exec cat");
  const { app, tasks } = await scene.launchWithTasks("first", "second");
  const { page } = app;
  const before = await sizeSeenByProgram(page, "before");

  const hang = scene.sandbox.write("hang", "");
  await page.shortcut("newTask");
  await page.shows("dialog", /New task/);
  await page.type("stuck", Key.ENTER);
  await eventually(() => assert.notDeepEqual(hungGits(), []));
  await page.lists("dialog", []);

  await page.click("second");
  await eventually(async () => assert.equal(await page.focusedSession(), tasks[1].session));
  await page.runInShell("echo typed $((6*7))");
  await page.shows("terminal", /^typed 42$/);

  const rowsDrawn = async () => (await page.texts("terminal")).length;
  await app.resize(900, 560);
  await eventually(async () => assert.ok((await rowsDrawn()) < before.rows));
  const after = await sizeSeenByProgram(page, "after");
  assert.ok(after.cols < before.cols, `${after.cols} columns, after ${before.cols}`);

  await page.click("first");
  await page.shows("terminal", /^before\d/);
  assert.notDeepEqual(hungGits(), [], "git must have hung all along");

  rmSync(hang);
  await page.shows("statusBar", /3 sessions running/);
  assert.equal(await page.focusedSession(), tasks[0].session, "the new task took the keyboard");
  await page.click("stuck");
  await page.shows("terminal", /the agent has started/);
});
