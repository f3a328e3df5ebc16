import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { Audit } from "./harness/audit.ts";
import { assertAccessible } from "./harness/axe.ts";
import { ACP_STAND_IN, AgentView, installAcpStandIn } from "./harness/conversation.ts";
import { PRICED, spend } from "./harness/cost.ts";
import { kill } from "./harness/processes.ts";
import { Desk } from "./harness/review.ts";
import { type Scene, sceneTest } from "./harness/scene.ts";
import { remoteTest } from "./harness/ssh.ts";
import { installStandIn } from "./harness/stand-in.ts";
import { copy } from "./harness/terminal-desktop.ts";
import { withScripts, writeIn } from "./harness/work.ts";

const BEFORE = 'export const total = Math.floor(sum("cart", 1)); // in cents';
const AFTER = 'export const total = Math.round(sum("basket", 2)); // in pence';

const CONVERSATION = String.raw`thinks('It floors.');
update('plan', entries => [{ content => 'Mend it', status => 'in_progress', priority => 'high' }]);
tool('e', 'Edit cart.ts', kind => 'edit', status => 'completed',
  content => [{ type => 'diff', path => '/cart.ts', oldText => "floor\n", newText => "round\n" }]);
update('usage_update', used => 50000, size => 200000);
says("# Mended\n\nSee [this](https://example.com).\n\n- [x] one\n\n|a|b|\n|-|-|\n|1|2|\n\n~~~ts\nconst total = 1;\n~~~\n");
asks('make'); fails('The API is down')`;

/** The window on the task "cart", whose agent has changed a file in one turn. */
async function launchCart(scene: Scene) {
  const { sandbox, berth } = scene;
  sandbox.configure(PRICED);
  installStandIn(sandbox);
  installAcpStandIn(sandbox);
  const files = { "src/cart.ts": `${BEFORE}\n`, ...withScripts({ check: "true" }) };
  const shop = await sandbox.repository("shop", files);
  const prompt = `echo '${AFTER}' > src/cart.ts`;
  const cart = await berth.newTask(shop, "cart", ["--agent", "claude", "--prompt", prompt]);
  const audit = await Audit.launch(scene);
  const { app } = audit;
  await app.page.click("cart");
  await app.page.shows("tasks", /^cart\s+\+1\s+−1\s+Done$/);
  await app.page.lists("inbox", []);
  await app.page.shows("landing", /Ready to land/);
  return { audit, app, page: app.page, shop, cart };
}

sceneTest("the first run and the settings are accessible", async (scene) => {
  const shop = await scene.sandbox.repository("shop", withScripts({ setup: "true" }));
  const audit = await Audit.launch(scene);
  const { app } = audit;
  const { page } = app;
  await page.offers("Add a provider");
  await page.fill("Project folder", `~/nowhere${Key.ENTER}`);
  await page.shows("alerts", /does not exist/);
  await audit.screen("The first screen");

  await app.driver.executeScript('document.querySelector("main").append(new Image(24, 24))');
  await assert.rejects(assertAccessible(app, "A picture with no words"), /image-alt/);
  await app.driver.executeScript('document.querySelector("main > img").remove()');

  await page.fill("Project folder", shop + Key.ENTER);
  await page.shows("main", /No open tasks/);
  await audit.screen("A project's page");
  await page.shortcut("newTask");
  await page.click("Work on");
  await page.offers("A pull request");
  await assertAccessible(app, "A list of choices");
  await page.click("A new branch");
  await audit.dialog("New task", /Approve this script/);
  await page.pick("Add project");
  await audit.dialog("Add project", /Project folder/);
  await page.pick("Remove project");
  await audit.dialog("Remove project", /shop/);
  await page.click("Agents");
  await audit.dialog("The list of agents", /Not installed/);
  await page.shortcut("sheet");
  await audit.dialog("The sheet of shortcuts", /Command palette/);
  await page.pick("Check for updates");
  await audit.dialog("Updates", /installed/);
  await audit.menu("Theme");

  await page.click("Settings");
  await page.lists("chosenPage", ["Appearance"]);
  for (const section of await page.texts("pages")) {
    await page.click(section);
    await page.lists("chosenPage", [section]);
    await audit.screen(`The settings of ${section}`);
  }
  await page.click("Providers");
  await page.click("Other");
  await page.offers("Save provider");
  await audit.screen("A provider's form");
});

sceneTest("sessions, prompts and Agent view are accessible", async (scene) => {
  const { audit, page, shop, cart } = await launchCart(scene);
  await audit.menu("New session");
  await audit.menu("More actions");
  await page.shortcut("palette");
  await audit.dialog("The palette", /Commands/);
  await page.shortcut("explain");
  await audit.dialog("The status's explanation", /Recent changes/);
  await page.shortcut("compose");
  await audit.dialog("Write a prompt", /Send to/);
  await page.pick("Show withheld variables");
  await audit.dialog("The withheld variables", /NO_AT_BRIDGE/);
  await page.shortcut("renameSession");
  await audit.dialog("Rename session", /Rename/);

  await scene.berth.run("prompt", cart.session, "asks");
  await scene.berth.run("prompt", cart.session, "echo later");
  await page.offers("Approve");
  await page.shortcut("review");
  await audit.dialog("A request", /make/);
  await page.shortcut("queue");
  await audit.dialog("The queue", /echo later/);
  await page.shortcut("restartSession");
  await audit.dialog("Restart session", /Restart/);
  await page.shortcut("closeSession");
  await audit.dialog("Close session", /Close/);

  await page.pick("Split right");
  await page.runInShell("echo needle; cat");
  await page.shows("terminal", /^needle$/);
  await copy(scene.sandbox, "one\ntwo\n");
  await page.chord([Key.CONTROL, Key.SHIFT], "v");
  await audit.dialog("A paste of several lines", /Paste 2 lines/);
  await page.pick("Find in terminal");
  await page.type("needle");
  await audit.screen("Two panes, with the find bar and the inbox");
  await page.pick("needle", "Search all sessions for “needle”");
  await audit.dialog("The search", /2 lines in 1 session/);
  await scene.berth.run("stop", await page.focusedSession());
  await page.shortcut("search");
  await page.shows("choiceGroups", /Closed$/);
  await page.type(Key.ENTER);
  await page.shows("transcript", /^needle$/);
  await audit.dialog("A transcript", /Back to the matches/);

  await scene.berth.newTask(shop, "talk", ["--agent", ACP_STAND_IN, "--prompt", CONVERSATION]);
  await page.clickRow("tasks", "talk");
  await page.offers("allow always");
  await audit.screen("Agent view, with a request");
  const view = new AgentView(page);
  await view.answer("allow always");
  await view.shows(/^The API is down$/);
  await page.fill("Message", "@cart");
  await page.shows("completions", /cart\.ts/);
  await audit.screen("Agent view, with a failure and completions");
  await page.click("All agents");
  await page.shows("main", /2 running/);
  await audit.screen("All agents");

  await audit.api.call("settings.change", { key: ["limits", "working_tasks"], value: 1 });
  await page.answerDialog("newTask", "echo queued");
  await page.shows("main", /is queued/);
  await audit.screen("A queued task");
});

sceneTest("review, files, turns and landing are accessible", async (scene) => {
  const { audit, app, page, cart } = await launchCart(scene);
  const desk = new Desk(app);
  await desk.open();
  await desk.highlights("export");
  await desk.comment(AFTER, "Why pence?");
  await desk.dragOver(BEFORE);
  await desk.write("Keep this");
  await audit.screen("The review desk, with comments");
  await desk.save();
  await page.pick("Switch between split and unified diffs");
  await page.shortcut("showTurns");
  await page.shows("turns", /^Turn 1/);
  await audit.screen("A split diff, and the turns");
  await page.clickIn("turns", "Turn 1", "Revert turn 1");
  await audit.dialog("Revert a turn", /Math\.floor/);

  await page.chord([Key.CONTROL], ".");
  await audit.dialog("Go to file", /cart\.ts/);
  await page.edit("cart", "cart.ts");
  await page.type("// mine ");
  await page.shortcut("closeSession");
  await audit.dialog("Unsaved changes", /not saved/);
  await page.focusedEditor();
  await page.chord([Key.CONTROL], "f");
  await page.type("basket");
  await page.shortcut("showFiles");
  await page.shows("files", /cart\.ts/);
  await audit.screen("The editor, with its find bar and the tree");
  writeIn(cart.worktree, { "src/cart.ts": `${AFTER}\n// theirs\n` });
  await scene.berth.run("turn", "mark", cart.id);
  await page.click("Compare");
  await page.fill("Search in files", "total");
  await page.shows("matches", /total/);
  await audit.screen("A comparison, and a search in files");
  await page.click("Take theirs");
  await audit.whileNarrow(async () => {
    await page.pick("Show the changes");
    await page.shows("side", /Not staged/);
    await assertAccessible(app, "The side panel over the panes");
  });

  await page.shortcut("renameTask");
  await audit.dialog("Rename task", /Rename/);
  await page.pick("Show or approve the scripts");
  await audit.dialog("The scripts", /^true$/);
  await page.pick("Land several tasks");
  await audit.dialog("Land several tasks", /Land 1 task/);
  await page.pick("Open or show the pull request");
  await audit.dialog("A pull request", /gh/);
  await page.shortcut("land");
  await audit.dialog("Land task", /Approve this script/);
  await page.shortcut("closeTask");
  await audit.dialog("Close task", /1 uncommitted file/);
  await page.shortcut("closeTask");
  await page.click("Keep the worktree");
  await page.click("Close task");
  await page.offers("Release worktree");
  await audit.screen("A kept task");
  await page.click("Release worktree");
  await page.click("Remove worktree");
  await page.shows("toasts", /worktree was removed/);
  await audit.screen("A closed task, and its toast");
  await page.pick("Restore a closed task");
  await audit.dialog("Restore a closed task", /Restorable until/);
});

sceneTest("cost, Health and what has gone wrong are accessible", async (scene) => {
  const { audit, page, shop, cart } = await launchCart(scene);
  const { sandbox, berth } = scene;
  await spend(scene, { cwd: cart.worktree, calls: 3 }, { cwd: shop, model: "mystery" });
  await berth.run("budget", "set", "--task", cart.id, "2");
  await page.shows("alerts", /is spent/);
  await page.pick("Set the task's budget");
  await audit.dialog("A budget", /budget/i);
  await page.pick("Show cost and usage");
  for (const [tab, ready] of [
    ["Usage", /Unpriced|unpriced/],
    ["Budgets", /Tasks, in all/],
    ["Import", /Read transcripts/],
  ] as const) {
    await page.click(tab);
    await page.shows("dialog", ready);
    await audit.screen(`The cost view's ${tab}`);
  }
  await page.click("Close");

  const { pids, core_pid, supervisor_pid } = await berth.status();
  await kill(...pids.filter((pid) => pid !== core_pid && pid !== supervisor_pid));
  await page.click("Show Health");
  for (const [tab, ready] of [
    ["Overview", /interrupted[^]*Git/],
    ["Tasks", /Kept worktrees/],
    ["Berth", /Core memory/],
    ["Upkeep", /Run now/],
  ] as const) {
    await page.click(tab);
    await page.shows("dialog", ready);
    await audit.screen(`Health's ${tab}`);
  }
  await page.click("Close");
  await page.shows("outcome", /Interrupted/);
  await audit.screen("An interrupted session, under a spent budget");

  renameSync(shop, join(sandbox.home, "store"));
  await page.offers("Locate the repository");
  await audit.screen("A task with no repository");
  await page.click("Locate the repository");
  await audit.dialog("Locate the repository", /Project folder/);
  await berth.run("shutdown");
  await page.offers("Start Berth");
  await assertAccessible(audit.app, "The screen of a stopped Berth");
});

remoteTest(
  "other machines are accessible",
  { hostKey: "unknown", passphrase: "open sesame", hasBerth: false },
  async (scene, remote) => {
    const audit = await Audit.launch(scene);
    const { page } = audit.app;
    await page.click("Add a machine");
    await page.focusedField("Name");
    await audit.screen("Add a machine");
    await page.fill("Name", `box${Key.ENTER}`);
    await page.shows("dialog", /authenticity of host/);
    await audit.screen("A new host key");
    await page.click("Yes");
    await page.shows("dialog", /Enter passphrase/);
    await audit.screen("A passphrase");
    await page.fill("Answer", `open sesame${Key.ENTER}`);
    await page.shows("dialog", /Install Berth on box/);
    await audit.screen("Consent to install");
    await page.click("Install");
    await audit.dialog("A connected machine", /box is connected/);

    await remote.berth.newTask(await remote.sandbox.repository("shop"), "far");
    await page.click("far");
    await page.shows("terminal", /^\$$/);
    await audit.screen("A task on another machine");
    remote.network.cut();
    await page.shows("alerts", /box is unreachable/);
    await audit.screen("An unreachable machine's task");
    await page.pick("Show machines");
    await audit.dialog("The machines", /Unreachable/);
  },
);
