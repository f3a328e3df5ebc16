import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { Puppet } from "./harness/puppet.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, writeIn } from "./harness/work.ts";

sceneTest(
  "turns are listed, restored and reverted, each with a preview and an undo",
  async (scene) => {
    const repository = await scene.sandbox.repository("shop", {
      "cart.ts": "zero\n",
      ".gitignore": ".env\n",
    });
    const puppet = await Puppet.start(scene, repository, "work");
    const { worktree } = puppet.task;
    const holds = (name: string, text: string) =>
      eventually(async () => assert.equal(readIn(worktree, name), text));
    const { page } = await scene.launch();
    await page.click("work");
    await page.focusedSession();
    await page.shortcut("showTurns");
    await page.shows("side", /No turns yet/);

    puppet.report("working");
    await page.shows("turns", /^Turn 1\s+Working/);
    writeIn(worktree, { "cart.ts": "one\n", ".env": "secret\n" });
    puppet.report("done");
    await page.shows("turns", /^Turn 1\s+Done[^]*1 file\s+\+1 −1/);
    writeIn(worktree, { "<b>tax.ts": "two\n" });
    await page.click("End turn now");
    await page.lists("turns", ["Turn 2", "Turn 1", "Restore to the beginning"]);

    await page.click("Turn 1");
    await page.shows("main", /^Turn 1$[^]*cart\.ts[^]*zero[^]*one/);

    await page.click("Revert this turn…");
    await page.shows("dialog", /Ignored files are not covered[^]*cart\.ts/);
    await page.click("Revert 1 file");
    await holds("cart.ts", "zero\n");
    assert.equal(readIn(worktree, "<b>tax.ts"), "two\n");
    await page.click("Undo");
    await holds("cart.ts", "one\n");
    await page.shows("turns", /^Turn 4/);

    writeIn(worktree, { "cart.ts": "by hand\n" });
    await page.clickIn("turns", "Turn 1", "Revert turn 1");
    await page.shows("alerts", /This cannot be done[^]*cart\.ts/);
    await page.type(Key.ENTER);

    await page.click("Restore to the beginning…");
    await page.shows("alerts", /outside any turn, in 1 file\s+cart\.ts/);
    writeIn(worktree, { "late.ts": "after the preview\n" });
    await page.click("Restore 2 files");
    await page.shows("alerts", /Not done, and this preview is new/);
    assert.equal(readIn(worktree, "cart.ts"), "by hand\n");
    await page.click("Restore 3 files");
    await holds("cart.ts", "zero\n");
    await page.shows("toasts", /Restored to the beginning/);
    assert.ok(!existsSync(join(worktree, "late.ts")));
    assert.equal(readIn(worktree, ".env"), "secret\n");
    await page.click("Undo");
    await holds("cart.ts", "by hand\n");
    await holds("late.ts", "after the preview\n");
  },
);
