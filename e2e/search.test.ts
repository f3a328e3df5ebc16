import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { sceneTest } from "./harness/scene.ts";

sceneTest("one search covers open and closed sessions, and jumps to the line", async (scene) => {
  const { berth } = scene;
  const { app, tasks } = await scene.launchWithTasks("front", "behind", "done", "editing");
  const [, behind, done, editing] = tasks;
  const { page } = app;
  const print = async ({ session }, before, after = "") => {
    await berth.send(session, `${before}; seq 3000; ${after} echo finished\n`);
    await berth.shows(session, /^finished$/);
  };
  await print(behind, "echo '<b>a' Nee''dle in the open");
  await print(done, "echo a nee''dle put away");
  await print(editing, "echo a nee''dle under vim", String.raw`printf '\e[?1049h';`);
  await berth.run("task", "close", done.id);

  await page.pick("needle", "Search all sessions for “needle”");
  await page.lists("searchSummary", ["3 lines in 3 sessions"]);
  await page.lists("highlights", ["needle", "Needle", "needle"]);
  await page.shows("choiceGroups", /^behind › Shell\s+Running\s+done › Shell\s+Closed$/);
  await page.shows("choices", /^<b>a Needle in the open/);

  await page.type(Key.ARROW_DOWN, Key.ENTER);
  await page.lists("selectedTask", ["behind"]);
  await page.shows("terminal", /^<b>a Needle in the open$/);
  assert.equal(await page.focusedSession(), behind.session);
  await page.lists("dialog", []);

  await page.shortcut("search");
  await page.lists("searchSummary", ["3 lines in 3 sessions"]);
  await page.type(Key.ARROW_UP, Key.ENTER);
  await page.shows("transcript", /^a needle put away$/);
  await page.click("Back to the matches");
  await page.lists("chosen", ["a needle put away"]);
  await page.type(Key.ARROW_DOWN, Key.ENTER);
  await page.shows("transcript", /^a needle under vim$/);
  await page.type(Key.ESCAPE);
  await page.lists("dialog", []);
  assert.equal(await page.focusedSession(), editing.session);

  await page.shortcut("search");
  await page.click("Match case");
  await page.lists("highlights", ["needle", "needle"]);
  await page.chord([Key.ALT], "r");
  await page.chord([Key.CONTROL], "a");
  await page.type("^29(9");
  await page.shows("alerts", /unclosed group/);
  await page.lists("choices", []);
  await page.type(".|8.)$");
  await page.lists("searchSummary", ["60 lines in 3 sessions"]);
  await page.click("Show 10 more in this session");
  await page.lists("searchSummary", ["20 lines in 1 session"]);
  await page.chord([Key.CONTROL], "a");
  await page.type("^[0-9]+$");
  await page.shows("searchSummary", /^3,000 lines in 1 session\. The list stops at its limit/);

  scene.sandbox.write(`.berth/sessions/${done.session}/output.lz4`, "not what was saved");
  await page.type(Key.ESCAPE);
  await page.pick("needle", "Search all sessions for “needle”");
  await page.shows("alerts", /Some output could not be searched[^]*damaged/);
  await page.lists("searchSummary", ["1 line in 1 session"]);
});
