import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

const COMMENTED = "# Mine\n[terminal]\nfont_size = 14 # for the laptop\n";

const fileOf = ({ sandbox }) => readFileSync(join(sandbox.berthHome, "config.toml"), "utf8");
const fileHas = (scene, pattern) => eventually(() => assert.match(fileOf(scene), pattern));
const fileLacks = (scene, pattern) => eventually(() => assert.doesNotMatch(fileOf(scene), pattern));

sceneTest("the settings page and the file follow each other", async (scene) => {
  scene.sandbox.configure(COMMENTED);
  const { app } = await scene.launchWithTasks("work");
  const { page } = app;
  await page.pick("Font size");
  await page.shows("dialog", /\.berth\/config\.toml$/);
  await page.holds("Font size", "14");

  await page.type("500", Key.ENTER);
  await page.shows("alerts", /6 to 72/);
  await page.holds("Font size", "500");
  assert.equal(fileOf(scene), COMMENTED);
  await page.fill("Font size", "16");
  await page.click("Copy on select");
  await fileHas(
    scene,
    /^# Mine\n\[terminal\]\nfont_size = 16 # for the laptop\ncopy_on_select = true\n$/,
  );
  await page.lists("alerts", []);
  await page.click("Reset Font size");
  await page.holds("Font size", "13");
  await fileLacks(scene, /font_size/);

  await page.fill("Font", "Half typ");
  scene.sandbox.configure('[terminal]\nfont_size = 11\nfont_family = "Theirs"\n');
  await page.holds("Font size", "11");
  await page.holds("Font", "Half typ");
  await page.type(Key.ESCAPE);
  await page.holds("Font", "Theirs");

  scene.sandbox.configure("[terminal]\nfont_size = = 12\n");
  await page.shows("dialog", /until the settings are fixed[^]*line 2/);
  await page.holds("Font size", "11");
  scene.sandbox.configure("");
  await page.lists("alerts", []);

  await page.click("Editor");
  await page.fill("Editor command", `"my editor" {file}:{line}${Key.ENTER}`);
  await fileHas(scene, /command = \["my editor", "{file}:{line}"\]/);
  await page.click("Agents");
  await page.click("Default agent");
  await page.click("Shell");
  await fileHas(scene, /^default_agent = "shell"/);

  await page.click("Advanced");
  await page.fill("Git timeout", "soon");
  await page.click("Tasks");
  await page.shows("toasts", /Could not change “Git timeout”\s+“soon” is not a number/);
  await page.click("Advanced");
  await page.fill("Git timeout", `30${Key.ENTER}`);
  await eventually(async () => assert.equal((await page.texts("toasts")).join(""), ""));
});

sceneTest("a shortcut is recorded, taken from another command and reset", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  const { page } = app;
  await page.chord([Key.CONTROL], ",");
  await page.click("Shortcuts");
  await page.fill("Filter commands", "task");

  await page.click("Change Ctrl+Shift+R");
  await page.type(Key.ESCAPE);
  await page.click("Change Ctrl+Shift+R");
  await page.shortcut("closeTask");
  await page.shows("alerts", /Ctrl\+Shift\+X is the shortcut of “Close task”/);
  await page.click("Use it here");
  await fileHas(scene, /"task.close" = ""\n"task.rename" = "Ctrl\+Shift\+X"/);

  await page.click("Add a shortcut for Rename task");
  await page.chord([Key.CONTROL], "r");
  await page.shows("dialog", /Programs in the terminal no longer get Ctrl\+R\./);
  await page.click("Remove Ctrl+R");
  await fileLacks(scene, /Ctrl\+R/);
  await page.type(Key.ESCAPE);
  await page.focusedSession();
  await page.answerDialog("closeTask", "renamed");
  await page.lists("selectedTask", ["renamed"]);

  await page.pick("Shortcuts settings");
  await page.click("Reset Rename task");
  await page.click("Reset Close task");
  await fileLacks(scene, /task\./);
});
