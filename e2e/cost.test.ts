import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { atNoon, CostView, PRICED, spend, transcript } from "./harness/cost.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

const settingsOf = ({ sandbox }) => readFileSync(join(sandbox.berthHome, "config.toml"), "utf8");

/** The window on the task "login", beside "cart". */
async function launch(scene, settings = "") {
  atNoon(scene);
  scene.sandbox.configure(settings + PRICED);
  const { app, tasks } = await scene.launchWithTasks("login", "cart");
  const [login, cart] = tasks.map(({ worktree }) => worktree);
  return { page: app.page, view: new CostView(app), login, cart };
}

sceneTest("the cost view adds up by period, project, task, agent and model", async (scene) => {
  const { page, view, login, cart } = await launch(scene);
  await page.shows("statusBar", /Today \$0\.00/);
  await page.click("Today $0.00");
  await page.shows("dialog", /No usage today[^]*dated \d{4}-\d\d-\d\d\. On a subscription/);

  await spend(
    scene,
    { cwd: login, calls: 3 },
    { cwd: cart, calls: 2 },
    { cwd: "/elsewhere" },
    { cwd: cart, calls: 4, daysAgo: 40 },
  );
  await page.shows("statusBar", /Today \$6\.00/);
  await page.shows("dialog", /6 calls\s+\$6\.00\s+Input\s+60K\s+Cache read\s+420K/);
  await page.shows("dialog", /Cache write\s+120K\s+Output\s+30K\s+Cache hit rate\s+70%/);
  await view.lists([
    ["shop", "$5.00"],
    ["Outside any project", "$1.00"],
  ]);
  await page.click("Agent");
  await view.lists([["Claude Code", "$6.00"]]);
  await page.click("Year");
  await page.click("Project");
  await page.click("shop");
  await view.lists([
    ["cart", "$6.00"],
    ["login", "$3.00"],
  ]);
  await page.click("cart");
  await view.lists([["dollar-model", "$6.00"]]);
  await page.click("Month");
  await view.lists([["dollar-model", "$2.00"]]);
  await page.click("Show every task");
  await view.lists([
    ["login", "$3.00"],
    ["cart", "$2.00"],
  ]);
  await page.type(Key.ESCAPE);
  await page.focusedSession();
});

sceneTest("the chart gives each day's figures to the keyboard and the pointer", async (scene) => {
  const { page, view, login } = await launch(scene);
  await spend(
    scene,
    { cwd: login, calls: 2 },
    { cwd: login, daysAgo: 1, model: "mystery" },
    { cwd: login, daysAgo: 13, calls: 12 },
  );
  await view.open();
  await view.chartSays(/\$2\.00, 2 calls, 210,000 tokens$/);
  await page.type(Key.TAB, Key.TAB, Key.ARROW_LEFT);
  await view.chartSays(/Unpriced, 1 call, 105,000 tokens$/);
  await page.type(Key.ARROW_LEFT);
  await view.chartSays(/No usage$/);
  await view.pointAtChart(0.03);
  await view.chartSays(/\$12\.00, 12 calls, 1,260,000 tokens$/);
});

sceneTest("an unpriced model is never free, and can be priced from the view", async (scene) => {
  const { page, view, login } = await launch(scene);
  await spend(scene, { cwd: login, model: "mystery-1.5" });
  await page.shows("statusBar", /Today unpriced/);
  await spend(scene, { cwd: login });
  await page.shows("statusBar", /Today \$1\.00\+/);
  await view.open();
  await page.click("Model");
  await view.lists([
    ["dollar-model", "$1.00"],
    ["mystery-1.5", "Unpriced"],
  ]);
  await page.shows("alerts", /No price for mystery-1\.5/);

  await page.click("Set a price");
  await page.holds("Model", "mystery-1.5");
  await page.type("$2,50", Key.ENTER);
  await page.shows("alerts", /“Output” has no price/);
  await page.type(Key.TAB, "10", Key.ENTER);
  await page.shows("dialog", /mystery-1\.5\s+Input \$2\.50 · Output \$10\.00$/);
  await page.shows("statusBar", /Today \$1\.30$/);
  await page.click("Remove mystery-1.5");
  await eventually(() => assert.doesNotMatch(settingsOf(scene), /mystery/));
});

sceneTest("an import says what was new and what it skipped", async (scene) => {
  const { page, login } = await launch(scene);
  scene.sandbox.write("old/a.jsonl", `oops\n${transcript({ cwd: login, calls: 2 })}`);
  await page.pick("Import past transcripts");
  await page.fill("Folder or file", `~/missing${Key.ENTER}`);
  await page.shows("alerts", /Could not import[^]*missing/);
  await page.fill("Folder or file", "~/old");
  await page.click("Read transcripts");
  await page.shows("dialog", /2 new calls in 1 file[^]*old\/a\.jsonl\s+1 skipped/);
  await page.click("Read transcripts");
  await page.shows("dialog", /No new calls in 1 file/);
  await page.shows("statusBar", /Today \$2\.00/);
});

sceneTest("the export saves what the view covers", async (scene) => {
  const { page, view, login } = await launch(scene);
  await spend(scene, { cwd: login }, { cwd: login, daysAgo: 3, model: "earlier" });
  await view.open();
  await page.click("Export CSV…");
  await view.acceptSaveDialog();
  const [, file] = await page.shows("dialog", /^Saved as (.*\/berth-usage-today-[\d-]+\.csv)$/);
  const csv = readFileSync(file, "utf8");
  assert.match(csv, /dollar-model/);
  assert.doesNotMatch(csv, /earlier/);
});

sceneTest("a task's budget warns, is spent, and is raised from its banner", async (scene) => {
  const { page, view, login } = await launch(scene);
  await view.openMenuOfFirstTask();
  await page.click("Set budget");
  await page.fill("Limit, in US dollars", `5,000${Key.ENTER}`);
  await page.shows("alerts", /“5,000” can be read in two ways/);
  await page.fill("Limit, in US dollars", `$5${Key.ENTER}`);
  await page.lists("dialog", []);

  await spend(scene, { cwd: login, calls: 4 });
  await page.shows("statusBar", /Budget nearly spent/);
  await page.lists("alerts", ["The budget of “login” is nearly spent"]);
  await page.click("Dismiss");
  await page.lists("alerts", []);

  await spend(scene, { cwd: login, calls: 2 });
  await page.shows("statusBar", /Budget spent/);
  await page.shows("alerts", /“login” is spent\s+\$6\.00 of \$5\.00 in all/);
  await page.click("cart");
  await page.lists("alerts", []);
  await page.click("login");
  await page.click("Raise");
  await page.holds("Limit, in US dollars", "$5");
  await page.type("12,50", Key.ENTER);
  await page.lists("alerts", []);
  await page.focusedSession();
  assert.doesNotMatch((await page.texts("statusBar")).join(), /Budget/);
});

sceneTest("limits are set and cleared in the list, over the defaults", async (scene) => {
  const { page, login } = await launch(scene, "[budgets]\ntask_usd = 10\n");
  await spend(scene, { cwd: login, calls: 3 });
  await page.pick("Show budgets");
  await page.shows("dialog", /login shop\s+\$3\.00 of \$10\.00[^]*every 2 seconds/);

  await page.fill("Limit for Today", `1,000.50${Key.ENTER}`);
  await page.shows("statusBar", /Today \$3\.00 of \$1,000\.50/);
  assert.match(settingsOf(scene), /^day_usd = 1000\.5$/m);
  await page.fill("Limit for login", "2");
  await page.fill("Limit for shop", `3${Key.ENTER}`);
  await page.shows("statusBar", /2 budgets spent/);
  await page.fill("Limit for login", Key.BACK_SPACE + Key.ENTER);
  await page.shows("dialog", /login shop\s+\$3\.00 of \$10\.00/);

  await page.type(Key.ESCAPE);
  await page.click("cart");
  await page.lists("alerts", ["The budget of “shop” is spent"]);
  await page.pick("Set the project's budget");
  await page.click("Remove limit");
  await page.lists("alerts", []);
});

sceneTest("a burst of usage is read once a second, and only what is shown", async (scene) => {
  const { page, view, login } = await launch(scene);
  await view.open();
  await page.type(Key.ESCAPE);
  await page.focusedSession();
  const methods = await view.recordCalls();
  const start = performance.now();
  for (let call = 0; call < 40; call += 1) await spend(scene, { cwd: login });
  await page.shows("statusBar", /Today \$40\.00/);
  const asked = await methods();
  const seconds = (performance.now() - start) / 1000;
  const reads = asked.filter((method) => method === "budget.list").length;
  assert.ok(reads > 0 && reads <= seconds + 1, `${reads} reads in ${seconds} s`);
  assert.ok(!asked.includes("usage.get"));
});

sceneTest("supervision, budgets and agents are set on the settings page", async (scene) => {
  const { page } = await launch(scene, '[agents.work]\nlabel = "Work"\n');
  await page.pick("Budget for each task");
  await page.type("$7,50", Key.ENTER);
  await page.click("Supervision");
  await page.click("Keep the machine awake");
  await page.click("Agents");
  await page.click("Work is like");
  await page.click("Claude Code");
  await page.click("Work hooks");
  await eventually(() => {
    assert.match(settingsOf(scene), /like = "claude"\nhooks = false/);
    assert.match(settingsOf(scene), /task_usd = 7\.5[^]*keep_awake = true/);
  });
});
