// What a window that stays open must not keep.
import assert from "node:assert/strict";

import { By, Key } from "selenium-webdriver";

import { pssMiB } from "../bench/usage.ts";
import { withDescendants } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

/** As each terminal that opens and closes does, only sooner. */
const COME_AND_GO = `const [times, done] = arguments;
  const painted = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  (async () => {
    for (let time = 0; time < times; time += 1) {
      const sheet = document.head.appendChild(document.createElement("style"));
      sheet.textContent = ".unused { color: red }";
      await painted();
      sheet.remove();
      await painted();
    }
  })().then(done);`;
const BLOCKS_ARE_LARGER = `const context = document.createElement("canvas").getContext("2d");
  const width = (font) => ((context.font = "100px " + font), context.measureText("█").width);
  return width('"Terminal Blocks"') / width('"JetBrains Mono"');`;

sceneTest("style sheets that come and go leave no fonts behind", async (scene) => {
  const { app } = await scene.launchWithTasks("one");
  const pssAfter = async (times: number) => {
    await app.driver.executeAsyncScript(COME_AND_GO, times);
    return pssMiB(withDescendants(app.pid));
  };
  const before = await pssAfter(20);
  const growth = (await pssAfter(80)) - before;
  assert.ok(growth < 30, `the window grew by ${growth} MiB`);
  assert.equal((await app.driver.executeScript<number>(BLOCKS_ARE_LARGER)).toFixed(2), "1.08");
});

const NOTE_SHEETS = `window.sheets = new Set();
  new MutationObserver(() => {
    for (const { innerHTML } of document.querySelectorAll("style")) sheets.add(innerHTML);
  }).observe(document, { subtree: true, childList: true });`;

sceneTest("a terminal that is opened again brings no new style sheet", async (scene) => {
  const { page, driver } = (await scene.launchWithTasks("one")).app;
  await driver.executeScript(NOTE_SHEETS);
  const sheetsAfterReopening = async () => {
    await page.edit("README.md");
    await eventually(async () => assert.deepEqual(await driver.findElements(By.css(".xterm")), []));
    await page.chord([Key.CONTROL], ";");
    await page.shows("terminal", /^\$$/);
    return driver.executeScript(
      "return [...sheets].filter((it) => it.includes('xterm-fg')).length",
    );
  };
  assert.equal(await sheetsAfterReopening(), 1);
  assert.equal(await sheetsAfterReopening(), 1);
});
