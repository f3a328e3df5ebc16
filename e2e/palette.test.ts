import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { press, withKeyboardLayout } from "./harness/desktop.ts";
import { sceneTest } from "./harness/scene.ts";

sceneTest("the palette runs commands, jumps anywhere and remembers", async (scene) => {
  scene.sandbox.script("codex", "echo codex is ready; exec cat");
  const { app, tasks } = await scene.launchWithTasks("fix-login", "add-search");
  const { page } = app;

  await page.shortcut("palette");
  await page.shows("choices", /^Rename task\s+Ctrl\+Shift\+R$/);
  await page.shows("choices", /^New Codex session/);
  assert.doesNotMatch((await page.texts("choices")).join("\n"), /New Claude Code session/);
  await page.type("never typed at the shell", Key.ESCAPE);
  assert.equal(await page.focusedSession(), tasks[0].session);
  await page.shows("terminal", /^\$$/);

  await page.pick("adsea", "add-search");
  await page.lists("selectedTask", ["add-search"]);
  await page.pick("codex new", "New Codex session");
  await page.shows("terminal", /^codex is ready$/);
  await page.pick("shell login", "Shell");
  await page.lists("selectedTask", ["fix-login"]);
  assert.equal(await page.focusedSession(), tasks[0].session);

  await page.pick("rnm task", "Rename task");
  await page.type("renamed", Key.ENTER);
  await page.lists("selectedTask", ["renamed"]);
  await page.pick("shop");
  await page.lists("heading", ["shop"]);
  await app.quit();

  const { page: again } = await scene.launch();
  await again.lists("heading", ["shop"]);
  await again.shortcut("palette");
  await again.shows("choiceGroups", /^Recent$/);
  const labels = (await again.texts("choices")).map((text) => text.split("\n")[0]);
  assert.deepEqual(labels.slice(0, 3), ["shop", "Shell", "add-search"]);
  assert.ok(!labels.includes("Rename task"), "it does not apply to a project");
  await again.shortcut("newTask");
  await again.shows("dialog", /^New task/);
});

sceneTest("keys follow the file, and a mistake there costs only itself", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  const { page } = app;
  scene.sandbox.configure(`[keys]
    task.rename = ["ctrl + k", "F6"]
    "session.new_shell" = "Mod+Shift+O"
    "session.close" = ""
    "task.nwe" = "F7"
    "task.close" = "Crtl+Q"
    "app.agents" = "a"`);
  await page.shows("alerts", /no command task\.nwe\. Correct it/);
  await page.shows("alerts", /“Crtl\+Q” for task\.close cannot be read: Crtl is not Ctrl/);
  await page.shows(
    "alerts",
    /Ctrl\+Shift\+O is the shortcut of both session\.new_shell and project\.add/,
  );
  await page.shows("toasts", /no longer get .*Ctrl\+K/);

  await page.click("New session");
  await page.shows("menu", /^New shell\s+Ctrl\+Shift\+O$/);
  await page.shortcut("newTask");
  await page.type(Key.ESCAPE);
  await page.lists("menu", []);
  await page.lists("dialog", []);

  await page.shortcut("sheet");
  await page.shows("sheetLines", /^Close task\s+Ctrl\+Shift\+X$/);
  assert.doesNotMatch((await page.texts("sheetLines")).join("\n"), /Close session/);
  await page.type("rename");
  await page.lists("sheetLines", ["Rename task", "Rename session", "Rename"]);
  await page.shows(
    "sheetLines",
    /^Rename task\s+Ctrl\+K\s+F6\s+Programs in the terminal no longer/,
  );
  await page.type(Key.ESCAPE);

  await page.runInShell("tee");
  await page.chord([Key.CONTROL], "k");
  await page.shows("dialog", /^Rename task/);
  await page.holdIntoTerminal("Escape");
  await page.focusedSession();
  await page.type("end", Key.ENTER);
  await page.shows("terminal", /end$/);
  const typed = (await page.texts("terminal")).join("\n");
  assert.doesNotMatch(typed, /\^[K[]/, "neither the shortcut nor Escape reached the program");

  scene.sandbox.configure("");
  await page.lists("alerts", []);
  await page.chord([Key.CONTROL], "k");
  await page.shows("terminal", /\^K/);

  // By X key code: Ctrl, Shift and the key that a US keyboard labels P, or R.
  for (const [layout, keys] of Object.entries({ ru: "37+50+33", "us(dvorak)": "37+50+27" })) {
    await withKeyboardLayout(layout, async () => {
      await press(keys);
      await page.shows("choiceGroups", /^Commands$/);
      await press("Escape");
      await page.lists("dialog", []);
    });
  }
});
