import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync } from "node:fs";

import { Key } from "selenium-webdriver";

import { Api } from "./harness/api.ts";
import { CostView } from "./harness/cost.ts";
import { activate, minimise, onlyWindowOf } from "./harness/desktop.ts";
import { kill, untilGone } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

async function killHost(api, { session }) {
  const sessions = await api.call("session.list", { scope: "live" });
  await kill(sessions.find(({ id }) => id === session).host_pid);
}

sceneTest("an incident is told once, and Health measures only while it is seen", async (scene) => {
  const { app: first, tasks } = await scene.launchWithTasks("work", "early", "late");
  const [work, early, late] = tasks;
  const api = new Api(scene.sandbox);
  await eventually(async () =>
    assert.match(JSON.stringify(await api.call("layout.get", {})), new RegExp(work.id)),
  );
  await first.quit();
  await killHost(api, early);

  const app = await scene.launch();
  const { page } = app;
  await page.shows("toasts", /^Work was interrupted\s+.*early/);
  await page.shows("statusBar", /1 incident/);
  await page.runInShell("echo still here");
  await page.shows("terminal", /^still here$/);
  await page.click("Dismiss");
  await page.focusedSession();

  await killHost(api, late);
  await page.shows("toasts", /late/);
  assert.doesNotMatch((await page.texts("toasts")).join(), /early/);
  assert.equal(await page.focusedSession(), work.session);

  const calls = await new CostView(app).recordCalls();
  const countOf = async (method) => (await calls()).filter((each) => each === method).length;
  await page.click("2 incidents");
  await page.shows("incidents", /New[^]*late[^]*New[^]*early/);
  await page.shows("checks", /^Git\s/);
  await page.lists("toasts", [""]);
  assert.doesNotMatch((await page.texts("statusBar")).join(), /incident/);
  await page.click("Tasks");
  await page.click("Upkeep");
  await eventually(async () => assert.ok((await countOf("health.get")) >= 2));
  assert.deepEqual([await countOf("health.disk"), await countOf("upkeep.run")], [1, 1]);

  // No event says that a call was not made, so a timer in the page outlasts the interval of 3 s.
  const asksNoMore = async () => {
    const before = await countOf("health.get");
    await app.driver.executeAsyncScript("setTimeout(arguments[0], 4000)");
    assert.equal(await countOf("health.get"), before);
    return before;
  };
  const window = await onlyWindowOf([app.pid]);
  await minimise(window);
  await eventually(async () => assert.ok(await app.driver.executeScript("return document.hidden")));
  const whileHidden = await asksNoMore();
  await activate(window);
  await eventually(async () => assert.ok((await countOf("health.get")) > whileHidden));
  await page.type(Key.ESCAPE);
  await page.lists("dialog", []);
  await asksNoMore();
});

sceneTest("Health shows what is used, and ends, releases and reclaims it", async (scene) => {
  const { sandbox } = scene;
  sandbox.configure('[limits]\ntask_memory_mb = 500\n[stop]\nspare = ["sleep"]\n');
  const { app, tasks } = await scene.launchWithTasks("work", "secret-plan", "spare", "gone");
  const [, released, restored, gone] = tasks;
  const { page } = app;
  const api = new Api(sandbox);
  await scene.berth.send(
    released.session,
    "(trap '' HUP; cd; exec sleep 600) & echo $! > ~/stray\r",
  );
  const stray = await eventually(() => Number(sandbox.lines("stray")[0] ?? assert.fail()));
  for (const { id } of [released, restored]) await api.call("task.close", { task: id, keep: true });
  await api.call("task.close", { task: gone.id, keep: false });

  await page.shortcut("health");
  await page.shows("dialog", /Nothing has gone wrong/);
  await page.click("Berth");
  await page.shows("gauges", /^Threads\s+\d+ of \d+$/);
  await page.click("Save diagnostics");
  const [, file] = await page.shows("dialog", /^Saved as (.+)\n.*no name, path, prompt/);
  assert.doesNotMatch(readFileSync(file, "utf8"), /secret-plan/);

  await page.click("Tasks");
  await page.shows("loads", /^work\s+\d+ of 500 MB\s+1\s+\d+%\s+[\d.]+ (bytes|KiB)$/);
  await page.shows("strays", new RegExp(`^sleep\\s+Process ${stray} `));
  await page.click("End sleep");
  await untilGone(stray);
  await page.lists("strays", []);

  await api.call("settings.change", { key: ["upkeep", "removed_days"], value: 3 });
  await page.click("Release secret-plan");
  await page.shows("dialog", /You can undo this for 3 days/);
  await page.click("Remove worktree");
  await page.shows("toasts", /Released “secret-plan”/);
  assert.ok(!existsSync(released.worktree));
  await page.shortcut("health");
  await page.click("Tasks");
  await page.lists("keptWorktrees", ["spare"]);
  await page.click("Restore spare");
  await page.shows("selectedTask", /^spare\s+Empty$/);

  await page.pick("Keep removed worktrees");
  await page.type("0", Key.ENTER);
  await eventually(() => assert.match(sandbox.read(".berth/config.toml"), /removed_days = 0/));
  await page.click("Close");
  await page.pick("Show upkeep and reclaimable space");
  const [preview] = await page.shows("reclaimable", /^Removed worktrees: 2 items.*/);
  await page.click(preview);
  await page.shows("reclaimable", /secret-plan/);

  const [repository, away] = [`${sandbox.home}/shop`, `${sandbox.home}/away`];
  renameSync(repository, away);
  await page.clickIn("jobs", "Removed worktrees", "Run now");
  await page.shows("jobs", /^Removed worktrees\s+Failed[^]*Failed once, next try .*gone/);
  renameSync(away, repository);
  await page.click("Look again");
  await page.click("Reclaim");
  await page.shows("reclaimable", /^Nothing to reclaim\s+Removed \d+ items/);
  await page.shows("jobs", /^Removed worktrees\s+Done[^]*Removed 2 items/);
  await page.clickIn("jobs", "Removed worktrees", "Run now");
  await page.shows("jobs", /^Removed worktrees\s+Nothing to do/);
});
