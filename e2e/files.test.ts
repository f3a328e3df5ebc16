import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, writeIn } from "./harness/work.ts";

sceneTest("files are found by tree, name and text, and keep their encoding", async (scene) => {
  scene.sandbox.script("my-editor", 'echo "$@" >> ~/opened');
  scene.sandbox.env.EDITOR = "my-editor";
  const { app, tasks } = await scene.launchWithTasks("work");
  const { page } = app;
  const [{ worktree, session }] = tasks;
  const legacy = join(worktree, "legacy.txt");
  writeFileSync(legacy, "caf\xe9\r\n", "latin1");
  writeIn(worktree, {
    ".gitignore": "*.log\n",
    "<b>a\n.bin": "\0\0\0",
    "run.log": "needle\n",
    "src/cart.ts": "const a = 1;\nconst b = needle;\n",
  });

  await page.shortcut("showFiles");
  await page.shows("files", /^src\n\.gitignore\n<b>a\\n\.bin\nlegacy\.txt$/);
  await page.lists("ignoredFiles", ["run.log"]);
  await page.focusedField("Files");
  await page.type(Key.HOME, Key.ARROW_RIGHT);
  await page.shows("files", /^cart\.ts$/);
  await page.type(Key.ARROW_RIGHT, Key.ENTER);
  await page.shows("editor", /^const a = 1;$/);
  await page.click("<b>a\\n.bin");
  await page.shows("main", /3 bytes of binary data/);
  await page.shortcut("closeSession");
  await page.lists("tabs", ["Shell", "cart.ts"]);

  await page.edit("lgcy:1:4", "legacy.txt");
  await page.shows("fileBar", /1:4\s+windows-1252\s+CRLF/);
  await page.type(Key.END, Key.ENTER, "more");
  await page.chord([Key.CONTROL], "z");
  await page.chord([Key.CONTROL, Key.SHIFT], "z");
  await page.chord([Key.CONTROL], "s");
  await eventually(async () => assert.equal(readFileSync(legacy, "latin1"), "caf\xe9\r\nmore\r\n"));

  await page.pick("Search in files");
  await page.focusedField("Search in files");
  await page.type("need(");
  await page.shows("side", /No matches/);
  await page.click("Regular expression");
  await page.shows("alerts", /unclosed group/);
  await page.fill("Search in files", "ne+dle");
  await page.lists("matches", ["cart.ts", "const b = needle;"]);
  await page.type(Key.ARROW_DOWN, Key.ARROW_DOWN, Key.ENTER);
  await page.shows("fileBar", /src\/cart\.ts\s+2:17/);

  await page.chord([Key.CONTROL], ";");
  assert.equal(await page.focusedSession(), session);
  await page.chord([Key.CONTROL], ";");
  await page.click("Open in my editor");
  await eventually(async () => assert.match(scene.sandbox.lines("opened").join(), /src\/cart\.ts/));
});

sceneTest("the editor loses neither the agent's change nor the user's", async (scene) => {
  const { app, tasks } = await scene.launchWithTasks("work", "other");
  let { page } = app;
  const [{ worktree, id }] = tasks;
  const agentWrites = (text: string) => writeIn(worktree, { "README.md": text });
  const holds = (text: string) =>
    eventually(async () => assert.equal(readIn(worktree, "README.md"), text));
  await page.edit("README.md");
  agentWrites("first");
  await page.lists("editor", ["first"]);

  await page.type(Key.END, " mine");
  agentWrites("second");
  await page.chord([Key.CONTROL], "s");
  await page.shows("alerts", /changed on disk while you were editing/);
  await page.click("Compare");
  await page.lists("onlyTheirs", ["second"]);
  await page.lists("onlyMine", ["first mine"]);
  await holds("second");
  await page.click("Take theirs");
  await page.lists("editor", ["second"]);
  await page.lists("unsavedTabs", []);

  await page.focusedEditor();
  await page.type(Key.END, " again");
  await page.shortcut("nextTask");
  await page.focusedSession();
  agentWrites("third");
  await page.shortcut("nextTask");
  await page.shows("alerts", /changed on disk/);
  await app.quit();

  ({ page } = await scene.launch());
  await page.lists("editor", ["second again"]);
  await scene.berth.run("task", "close", id);
  await page.lists("tasks", ["other"]);
  await scene.berth.run("task", "restore", id);
  await page.click("work");
  await page.lists("unsavedTabs", ["README.md"]);
  await holds("third");
  await page.click("Keep mine");
  await holds("second again");
  await page.lists("unsavedTabs", []);

  await page.focusedEditor();
  await page.type(Key.END, "!");
  rmSync(join(worktree, "README.md"));
  await page.click("Save it again");
  await holds("second again!");
  await page.lists("unsavedTabs", []);
  await page.focusedEditor();
  await page.type("?");
  await page.shortcut("closeSession");
  await page.shows("dialog", /Save “README\.md”\?/);
  await page.type(Key.ENTER);
  await holds("second again!?");
  await page.lists("fileBar", []);
});

sceneTest(
  "the side panel folds away in a narrow window, and opens over the terminal",
  async (scene) => {
    const { app, tasks } = await scene.launchWithTasks("work");
    const { page } = app;
    const [{ session }] = tasks;
    await page.shows("side", /Changes/);
    await app.resize(900, 600);
    await page.lists("side", []);
    await page.shortcut("showFiles");
    await page.lists("files", ["README.md"]);
    await page.focusedField("Files");
    await page.type(Key.ESCAPE);
    await page.lists("side", []);
    assert.equal(await page.focusedSession(), session);

    await app.resize(1240, 700);
    await page.lists("files", ["README.md"]);
    await page.click("Hide the side panel");
    await page.lists("side", []);
    await app.quit();
    const again = (await scene.launch()).page;
    await again.focusedSession();
    await again.lists("side", []);
    await again.shortcut("toggleSide");
    await again.lists("files", ["README.md"]);
  },
);
