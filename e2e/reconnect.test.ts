import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { atNoon, CostView, PRICED, spend } from "./harness/cost.ts";
import { kill, untilGone } from "./harness/processes.ts";
import { startPuppets } from "./harness/puppet.ts";
import { Desk } from "./harness/review.ts";
import { sceneTest } from "./harness/scene.ts";
import { writeIn } from "./harness/work.ts";

/** The new core is up, and `unheard` is done, before the window can connect and hear of it. */
async function restartCore({ berth }, app, unheard) {
  const { core_pid, supervisor_pid } = await berth.status();
  // While its supervisor is paused, the core stays dead.
  process.kill(supervisor_pid, "SIGSTOP");
  await kill(core_pid);
  await app.page.shows("statusBar", /Reconnecting|Disconnected/);
  process.kill(app.pid, "SIGSTOP");
  process.kill(supervisor_pid, "SIGCONT");
  await berth.status();
  await unheard();
  process.kill(app.pid, "SIGCONT");
  await app.page.shows("statusBar", /sessions running/);
}

sceneTest("subscriptions_return_after_a_reconnect", async (scene) => {
  atNoon(scene);
  scene.sandbox.configure(PRICED);
  const [front, behind] = await startPuppets(scene, "front", "behind");
  const { worktree } = front.task;
  // The core notices changes below the top folder only in a worktree that is on screen.
  writeIn(worktree, { "src/before.txt": "before\n" });
  const app = await scene.launch();
  const { page } = app;
  const desk = new Desk(app);
  await page.click("front");
  await page.rest();
  await desk.listsChanges(["Not staged 1", "src/before.txt"]);
  front.turn("done");
  await page.shows("tabs", /Done$/);
  await page.lists("inbox", []);

  await restartCore(scene, app, () => writeIn(worktree, { "src/during.txt": "during\n" }));
  await desk.listsChanges(["Not staged 2", "src/before.txt", "src/during.txt"]);

  // The new core sends events, and knows which worktree and which pane are on screen.
  front.report("working");
  await page.shows("tasks", /^front[^]*Working\s+behind/);
  front.report("done");
  await page.shows("tabs", /Done$/);
  behind.turn("done");
  await page.lists("inbox", ["behind"]);
  await spend(scene, { cwd: worktree });
  await page.shows("statusBar", /Today \$1\.00/);
  // Last, once the looks that the reconnect and the turns set off are over.
  writeIn(worktree, { "src/later.txt": "later\n" });
  await desk.listsChanges(["Not staged 3", "src/before.txt", "src/during.txt", "src/later.txt"]);

  // Each of these is open while the core dies.
  await desk.open();
  await desk.changes(["+before", "+during", "+later"]);
  const cost = new CostView(app);
  await cost.open();
  await restartCore(scene, app, () => writeIn(worktree, { "src/during.txt": "again\n" }));
  await spend(scene, { cwd: worktree, calls: 2 });
  await page.shows("dialog", /Cost of 3 calls/);
  await page.type(Key.ESCAPE);
  await desk.changes(["+before", "+again", "+later"]);

  await page.shortcut("health");
  await page.click("Tasks");
  await page.shows("loads", /^behind/);
  await restartCore(scene, app, () => scene.berth.run("task", "rename", behind.task.id, "renamed"));
  await page.lists("tasks", ["front", "renamed"]);
  await page.shows("loads", /^renamed/);
  await page.lists("alerts", []);
  await page.type(Key.ESCAPE);

  const { pid } = (await scene.berth.sessions()).find(({ id }) => id === behind.session);
  await page.pick("renamed");
  await page.answerDialog("closeSession");
  await untilGone(pid);
  await page.shows("tasks", /^renamed\s+Empty$/);
  assert.deepEqual(
    (await scene.berth.sessions()).map(({ id }) => id),
    [front.session],
  );
});
