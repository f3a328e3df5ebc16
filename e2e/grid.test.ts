import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { at, Panes } from "./harness/panes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

const PARROT = `
[agents.parrot]
label = "Parrot"
command = ["sh", "-c", 'echo ready; while read -r line; do echo "heard $line"; done; exit 4']
`;

function untilTiles(panes, field, expected) {
  return eventually(async () => {
    const tiles = await panes.tiles();
    assert.deepEqual(
      tiles.map((tile) => tile[field]),
      expected,
    );
    return tiles;
  });
}

function untilSelected(panes, session) {
  return eventually(async () => {
    assert.equal((await panes.tiles()).find(({ selected }) => selected)?.session, session);
  });
}

sceneTest("the grid shows every agent live, holds still, and leads to each", async (scene) => {
  const { berth, sandbox } = scene;
  sandbox.configure(PARROT);
  const { app, tasks } = await scene.launchWithTasks("by-hand");
  const { page } = app;
  const panes = new Panes(app.driver);
  await page.click("All agents");
  await page.shows("heading", /No agents are running/);

  const blog = await sandbox.repository("blog");
  const agent = async (repository, name) =>
    (await berth.newTask(repository, name, ["--agent", "parrot"])).session;
  const one = await agent(`${sandbox.home}/shop`, "one");
  const two = await agent(blog, "two");
  const three = await agent(blog, "three");
  const labels = ["one, shop", "two, blog", "three, blog"];
  await untilTiles(
    panes,
    "label",
    labels.map((label) => `${label} · Parrot, Unknown`),
  );
  await berth.send(two, "the grid\n");
  await panes.shows(two, /^heard the grid$/);

  await page.click("Shells");
  await untilTiles(panes, "session", [tasks[0].session, one, two, three]);
  await panes.shows(tasks[0].session, /^\$$/);
  const overflows = `return [...document.querySelectorAll(".terminal-preview")].map((box) =>
    box.querySelector(".xterm-screen").getBoundingClientRect().bottom - box.getBoundingClientRect().bottom)`;
  await eventually(async () =>
    assert.ok(Math.max(...(await app.driver.executeScript(overflows))) < 1),
  );
  await page.type(Key.ARROW_DOWN);
  await untilSelected(panes, two);
  await page.type(Key.ARROW_RIGHT);
  await page.holdIntoTerminal("Return");
  assert.equal(await page.focusedSession(), three);
  await page.lists("selectedTask", ["three"]);

  await panes.press("grid");
  await untilSelected(panes, three);
  await page.type(Key.ARROW_UP);
  await page.holdIntoTerminal("Escape");
  assert.equal(await page.focusedSession(), three);
  // No part of those held keys has reached the agent.
  await page.type("you", Key.ENTER);
  await panes.shows(three, /^ready\nyou\nheard you$/);

  // Under the pointer, one that ends says so, one that closes leaves a gap, and none moves.
  await panes.press("grid");
  const [, , , target] = await untilTiles(panes, "session", [tasks[0].session, one, two, three]);
  await panes.pointAt(at(target));
  await berth.send(two, "\x04");
  await berth.run("stop", one);
  await untilTiles(panes, "session", [tasks[0].session, two, three]);
  await page.shows("main", /Exit 4/);
  assert.deepEqual((await panes.tiles()).at(-1), target);
  await panes.clickAt(at(target));
  assert.equal(await page.focusedSession(), three);
});

sceneTest("of 25 agents, only the tiles in view have a terminal", async (scene) => {
  scene.sandbox.configure(PARROT);
  const { app } = await scene.launchWithTasks("work");
  const agents = [];
  while (agents.length < 25) {
    agents.push(await scene.berth.start("--task", "work", "--agent", "parrot"));
  }
  const panes = new Panes(app.driver);
  await app.page.shows("statusBar", /26 sessions running/);
  await panes.press("grid");
  const tiles = await untilTiles(panes, "session", agents);
  assert.ok(tiles.every(({ width }) => width > 380));
  await panes.shows(agents[0], /^ready$/);
  assert.deepEqual(await panes.mounted(), agents.slice(0, 6));

  await app.page.type(Key.END);
  await panes.shows(agents.at(-1), /^ready$/);
  await eventually(async () => assert.deepEqual(await panes.mounted(), agents.slice(-5)));
});
