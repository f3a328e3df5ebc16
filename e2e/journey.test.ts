import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { writeFile } from "./harness/claude-code.ts";
import { Desk } from "./harness/review.ts";
import { sceneTest } from "./harness/scene.ts";
import { readIn, withScripts } from "./harness/work.ts";
import type { Turn } from "./model/script.ts";

const LIMIT = "export const attempts = 50;";
const STRICTER = "export const attempts = 5;\n";
const COMMENT = "Five is enough";

const SCRIPT: Turn[] = [
  {
    prompt: "Limit logins",
    replies: [{ tool: writeFile("limit.ts", `${LIMIT}\n`) }, { text: "They are limited." }],
  },
  {
    prompt: "Add a banner",
    replies: [{ tool: writeFile("banner.ts", "alert(1);\n") }, { text: "It has a banner." }],
  },
  {
    prompt: COMMENT,
    replies: [{ tool: writeFile("limit.ts", STRICTER) }, { text: "Five it is." }],
  },
];

sceneTest(
  "Claude Code's work goes from a prompt to main, and its task comes back",
  async (scene) => {
    const { sandbox, berth } = scene;
    const scripts = {
      setup: "echo KEY=1 > .env",
      check: "test -e limit.ts && test ! -e banner.ts",
    };
    const shop = await sandbox.repository("shop", {
      ".gitignore": ".env\n",
      ...withScripts(scripts),
    });
    const model = await scene.claudeCode(SCRIPT, [shop]);
    await berth.run("project", "add", shop);
    const app = await scene.launch();
    const { page } = app;
    const desk = new Desk(app);

    await page.click("New task");
    await page.click("Approve these scripts");
    await page.lists("scripts", []);
    await page.type("Limit logins", Key.ENTER);
    await page.shows("terminal", /They are limited/);
    await page.shortcut("showTurns");
    await page.shows("turns", /^Turn 1\s+Done[^]*1 file/);
    await page.answerDialog("compose", "Add a banner");
    await page.shows("turns", /^Turn 2\s+Done/);
    const [{ worktree }] = await berth.tasks();

    await page.click("Review");
    await desk.changes(["+alert(1);", `+${LIMIT}`]);
    await desk.comment(LIMIT, COMMENT);
    await page.click("Send 1 comment");
    await page.shows("turns", /^Turn 3\s+Done/);
    const prompts = model.conversations.at(-1)?.filter(({ role }) => role === "user") ?? [];
    const sent = prompts.find(({ text }) => text.includes(COMMENT))?.text ?? "";
    assert.ok(sent.includes("limit.ts") && sent.includes(LIMIT), `the model was sent: ${sent}`);

    await page.clickIn("turns", "Turn 2", "Revert turn 2");
    await page.click("Revert 1 file");
    await desk.changes([`+${STRICTER.trim()}`]);

    await page.click("Land…");
    await page.click("Land");
    await page.shows("landing", /Landed on main/);
    assert.equal(await sandbox.git(shop, "log", "--format=%s"), "Limit logins\nStart");
    assert.equal(await sandbox.git(shop, "status", "--short", "--ignored"), "");
    assert.equal(readIn(shop, "limit.ts"), STRICTER);
    assert.equal(existsSync(join(shop, "banner.ts")), false);

    await page.click("Close task…");
    await page.shows("dialog", /no uncommitted files or unlanded commits/);
    await page.click("Close task");
    await page.lists("closedTasks", ["Limit logins"]);
    assert.equal(existsSync(worktree), false);
    assert.deepEqual(await berth.sessions(), []);

    await page.click("Restore Limit logins");
    await page.shows("turns", /^Turn 3\s+Done/);
    assert.equal(readIn(worktree, "limit.ts"), STRICTER);
    assert.equal(readIn(worktree, ".env"), "KEY=1\n");
    assert.deepEqual(model.refusals, []);
  },
);
