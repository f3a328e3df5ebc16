import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { binary } from "./harness/binaries.ts";
import { onlyWindowOf } from "./harness/desktop.ts";
import { untilGone } from "./harness/processes.ts";
import { Scene, sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

sceneTest("`berth DIR` opens the one window of its home, with DIR as a project", async (scene) => {
  const { sandbox, berth } = scene;
  await sandbox.repository("shop");
  await sandbox.repository("blog");
  await berth.run("shop");
  const opened = await eventually(() => onlyWindowOf(sandbox.processes()));
  await sandbox.run(binary("berth-desktop"), []);
  assert.equal((await onlyWindowOf(sandbox.processes())).pid, opened.pid);
  await eventually(async () => assert.match((await onlyWindowOf([opened.pid])).title, /^shop /));

  await berth.run("blog");
  await eventually(async () => assert.match((await onlyWindowOf([opened.pid])).title, /^blog /));
  assert.equal((await onlyWindowOf(sandbox.processes())).pid, opened.pid);
});

sceneTest("another BERTH_HOME has a window and tasks of its own", async (scene) => {
  const { app } = await scene.launchWithTasks("here");
  const other = new Scene();
  try {
    await (await other.launch()).page.shows("heading", /Welcome/);
    await app.page.lists("tasks", ["here"]);
  } finally {
    await other.dispose();
  }
});

sceneTest("after `berth shutdown` the window starts the core only when asked", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  const { pids } = await scene.berth.status();
  assert.notDeepEqual(scene.berth.coreProcesses(), []);
  await scene.berth.run("shutdown");
  await app.page.shows("heading", /Berth is stopped/);
  await untilGone(...pids);

  // Neither a call nor a fresh page is a request to start.
  assert.ok(await app.page.refusalOf("call", { method: "core.status", params: {} }));
  await app.driver.navigate().refresh();
  await app.page.shows("heading", /Berth is stopped/);
  assert.deepEqual(scene.berth.coreProcesses(), []);

  await app.page.click("Start Berth");
  await app.page.lists("tasks", ["work"]);
});

sceneTest("a broken config.toml is shown with its line until it is fixed", async (scene) => {
  scene.sandbox.configure('[environment]\nallow = ["ONE"]\nthis is not toml\n');
  const { page } = await scene.launch();
  await page.shows("alerts", /config\.toml/);
  await page.shows("alerts", /line 3\b/);

  scene.sandbox.configure('[environment]\nallow = ["ONE"]\n');
  await page.click("Check again");
  await page.lists("alerts", []);
});

const SQLITE_USER_VERSION_OFFSET = 60;

sceneTest("a database from a newer release is refused and left untouched", async (scene) => {
  await scene.berth.status();
  await scene.berth.run("shutdown");
  const file = join(scene.sandbox.berthHome, "berth.db");
  const newer = readFileSync(file);
  newer.writeUInt32BE(9999, SQLITE_USER_VERSION_OFFSET);
  writeFileSync(file, newer);
  rmSync(`${file}-wal`, { force: true });

  const { page } = await scene.launch();
  await page.shows("heading", /could not start/);
  await page.shows("alerts", /newer/);
  assert.ok(readFileSync(file).equals(newer));
});
