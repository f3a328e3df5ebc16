import assert from "node:assert/strict";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

sceneTest("the first run shows which agents are installed, and looks again", async (scene) => {
  await scene.claudeCode([], []);
  scene.sandbox.configure('[agents.mine]\ncommand = ["cat"]\nlabel = "My agent"\n');
  const { page } = await scene.launch();
  const expected = {
    "Claude Code": "installed",
    Codex: "not_installed",
    "Gemini CLI": "not_installed",
    opencode: "not_installed",
    "Antigravity CLI": "not_installed",
    "Copilot CLI": "not_installed",
    Aider: "not_installed",
    "Berth's agent": "needs_provider",
    "My agent": "installed",
  };
  await eventually(async () => assert.deepEqual(await page.agents(), expected));
  await page.shows("main", /@openai\/codex/);
  await page.shows("main", /^Aider\s*Launch only$/);

  scene.sandbox.script("codex", "exit 0");
  await page.click("Check again");
  await eventually(async () => assert.equal((await page.agents()).Codex, "installed"));
});

sceneTest("a missing folder is named, and a plain one becomes a project", async (scene) => {
  const { page } = await scene.launch();
  await page.fill("Project folder", join(scene.sandbox.home, "nowhere") + Key.ENTER);
  await page.shows("alerts", /nowhere/);
  await page.lists("projects", []);

  scene.sandbox.write("notes/todo.txt", "");
  await page.fill("Project folder", `~/notes${Key.ENTER}`);
  await page.lists("projects", ["notes"]);
});
