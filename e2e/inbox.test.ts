import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { bash, claudeCode } from "./harness/claude-code.ts";
import * as desktop from "./harness/desktop.ts";
import { Notifications } from "./harness/notifications.ts";
import { kill } from "./harness/processes.ts";
import { startPuppets } from "./harness/puppet.ts";
import { findProgram } from "./harness/sandbox.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

const QUESTION = "blocked:kind=question";

const windowOf = (app) => desktop.onlyWindowOf([app.pid]);

const titled = (app, pattern) =>
  eventually(async () => assert.match((await windowOf(app)).title, pattern));

/** Opens the window on a task, with the pointer clear of the sidebar. */
async function launchOn(scene, task) {
  const app = await scene.launch();
  await app.page.shows("tasks", /./);
  await app.page.pick(task);
  await app.page.focusedSession();
  await app.page.rest();
  return app;
}

/** Waits until the core knows that this pane is watched: only then does its result count as seen. */
async function untilWatched({ page }, puppet) {
  puppet.report("working");
  await page.shows("tabs", /Working$/);
  puppet.report("done");
  await page.shows("tabs", /Done$/);
  await page.lists("inbox", []);
}

sceneTest("each state shows on rows and tabs, with its reason", async (scene) => {
  const [agent] = await startPuppets(scene, "login");
  await scene.berth.start("--task", agent.task.id, "--agent", "shell");
  const { page } = await launchOn(scene, "login");
  const states = [
    ["working", "Working"],
    ["blocked:kind=auth", "Needs sign-in"],
    ["working", "Working"],
    ["error", "Failed"],
    [QUESTION, "Has a question"],
  ];
  for (const [state, word] of states) {
    agent.report(state, "<b>Which</b> database?");
    await page.shows("tasks", new RegExp(`^login\\s+${word}$`));
    await page.shows("tabs", new RegExp(`^puppet\\s+${word}\\s+Shell$`));
    if (state === "working") await page.shows("statusBar", /1 working/);
  }
  await page.shows("statusBar", /1 needs you/);

  await page.shortcut("explain");
  await page.shows("dialog", /<b>Which<\/b> database\?/);
  await page.shows("dialog", /Recent changes\s+Has a question[^]+Failed[^]+Needs sign-in/);
  await page.type(Key.ESCAPE);
  assert.equal(await page.focusedSession(), agent.session);
});

sceneTest("an agent that runs without hooks is marked as degraded", async (scene) => {
  scene.sandbox.configure("[agents.claude]\nhooks = false\n");
  const repository = await scene.sandbox.repository("shop");
  await scene.claudeCode([], [repository]);
  await scene.berth.newTask(repository, "bare", ["--agent", "claude"]);
  const { page } = await launchOn(scene, "bare");
  await page.offers("bare, Idle, degraded");
  await page.click("Degraded");
  await page.shows("alerts", /It has no hooks/);
});

sceneTest("one key walks the inbox from the longest wait", async (scene) => {
  const [, first, second, third] = await startPuppets(scene, "home", "zeta", "alpha", "mid");
  const app = await launchOn(scene, "home");
  const { page } = app;
  first.turn(QUESTION, "Postgres or SQLite?");
  await page.lists("inbox", ["zeta"]);
  second.turn("done");
  await page.lists("inbox", ["zeta", "alpha"]);
  third.turn(QUESTION);
  await page.lists("inbox", ["zeta", "alpha", "mid"]);
  await page.shows("inbox", /^zeta\s+now\s+Has a question\s+Postgres or SQLite\?$/);
  await titled(app, /^\(3\) home/);

  const jumpsTo = async ({ session }) => {
    await page.shortcut("nextWaiting");
    await eventually(async () => assert.equal(await page.focusedSession(), session));
  };
  await jumpsTo(first);
  await jumpsTo(second);
  await page.lists("inbox", ["zeta", "mid"]);
  await jumpsTo(third);
  await jumpsTo(first);
  await titled(app, /^\(2\) zeta/);
});

sceneTest("the inbox snoozes and dismisses, by pointer and by keyboard", async (scene) => {
  const [, asking, done] = await startPuppets(scene, "home", "asking", "done");
  const app = await launchOn(scene, "home");
  const { page } = app;
  asking.turn(QUESTION);
  await page.lists("inbox", ["asking"]);
  done.turn("done");
  await page.lists("inbox", ["asking", "done"]);

  await page.clickIn("inbox", "asking", "Snooze for 15 minutes");
  await page.lists("inbox", ["done"]);
  await page.rest();
  await page.click("End every snooze");
  await page.lists("inbox", ["asking", "done"]);

  await page.shortcut("sidebar");
  await page.type(Key.HOME, "s");
  await page.lists("inbox", ["done"]);
  await page.type(Key.DELETE);
  await page.lists("inbox", []);
  await titled(app, /^home/);
});

sceneTest("the inbox moves no row under the pointer", async (scene) => {
  const [, a, b, c] = await startPuppets(scene, "home", "a", "b", "c");
  const app = await launchOn(scene, "home");
  const { page } = app;
  const pointAt = async (point) => desktop.movePointer(await windowOf(app), point);
  const hovers = (selector) =>
    eventually(async () =>
      assert.ok(
        await app.driver.executeScript(
          "return !!document.querySelector(arguments[0])",
          `${selector}:hover`,
        ),
      ),
    );

  const tasks = await page.places("tasks");
  await pointAt(tasks.b);
  await hovers(".row");
  a.turn(QUESTION);
  await page.lists("inbox", ["a"]);
  b.turn(QUESTION);
  await page.lists("inbox", ["a", "b"]);
  assert.deepEqual(await page.places("tasks"), tasks);

  await desktop.press("x");
  await eventually(async () => assert.notDeepEqual(await page.places("tasks"), tasks));
  const rows = await page.places("inbox");
  await pointAt(rows.b);
  await hovers(".inbox-row");
  a.report("working");
  c.turn(QUESTION);
  await page.lists("inbox", ["b", "c"]);
  assert.deepEqual((await page.places("inbox")).b, rows.b);

  // Straight out of the window, across nothing else in the page.
  await pointAt({ x: (await windowOf(app)).width + 40, y: rows.b.y });
  await eventually(async () =>
    assert.deepEqual(await page.places("inbox"), { b: rows.a, c: rows.b }),
  );
});

const LONG = `echo ${"many words ".repeat(40)}and the end > long.txt`;

/** Starts Claude Code on a turn that asks to run each command, and opens the window elsewhere. */
async function askToRun(scene, commands) {
  const repository = await scene.sandbox.repository("shop");
  const replies = [...commands.map((command) => ({ tool: bash(command) })), { text: "All run." }];
  await scene.claudeCode([{ prompt: "Run them", replies }], [repository]);
  await scene.berth.newTask(repository, "home");
  const claude = ["--agent", "claude", "--prompt", "Run them", "--", ...claudeCode.args];
  const task = await scene.berth.newTask(repository, "asker", claude);
  return { app: await launchOn(scene, "home"), made: (file) => join(task.worktree, file) };
}

/** Presses Approve in the very frame in which it appears for the request that shows this text. */
const PRESS_ON_SIGHT = `
  const [text, done] = arguments;
  const look = () => {
    const row = document.querySelector("[data-waiting]");
    const approve = [...row.querySelectorAll("button")].find((b) => b.innerText === "Approve");
    if (!approve || !row.innerText.includes(text)) return;
    observer.disconnect();
    approve.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    window.release = () => approve.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
  };
  const observer = new MutationObserver(look);
  observer.observe(document.querySelector(".inbox"), { childList: true, subtree: true });
  done();
`;

const RELEASE_ONCE_ENABLED = `
  if (!window.release || document.querySelector(".answers [aria-disabled=true]")) return false;
  window.release();
  return true;
`;

sceneTest(
  "an answer in the inbox counts for its own request, and never the next",
  async (scene) => {
    const { app, made } = await askToRun(scene, ["echo 1 >> first.txt", "echo 2 > second.txt"]);
    const { page, driver } = app;
    await page.shows("inbox", /^echo 1 >> first\.txt$/);
    const inFront = await page.focusedSession();
    await driver.executeAsyncScript(PRESS_ON_SIGHT, "second.txt");

    await page.clickIn("inbox", "asker", "Approve");
    await page.shows("inbox", /^echo 2 > second\.txt$/);
    await eventually(async () => assert.ok(await driver.executeScript(RELEASE_ONCE_ENABLED)));
    await page.clickIn("inbox", "asker", "Deny");

    await page.shows("tasks", /^asker\s+(Idle|Done)$/);
    assert.equal(readFileSync(made("first.txt"), "utf8"), "1\n");
    assert.ok(!existsSync(made("second.txt")));
    assert.equal(await page.focusedSession(), inFront);
  },
);

sceneTest("a long action is approved only where all of it shows", async (scene) => {
  const { app, made } = await askToRun(scene, [LONG, "echo 2 > second.txt", "echo 3 > third.txt"]);
  const { page } = app;
  await page.shows("inbox", /Deny\s+Review$/);
  await page.shortcut("review");
  await page.shows("action", /many words and the end > long\.txt/);
  await page.click("Approve");
  await page.shows("action", /second\.txt/);
  assert.ok(existsSync(made("long.txt")));

  const [{ activity }] = JSON.parse(await scene.berth.run("inbox", "--json"));
  await scene.berth.run("approve", activity.request.id);
  await page.shows("dialog", /no longer waiting[^]*Next request/);
  await page.shows("action", /second\.txt/);
  await page.click("Next request");
  await page.shows("action", /third\.txt/);
  await page.click("Deny");
  await page.shows("dialog", /No more requests/);
  assert.ok(!existsSync(made("third.txt")));
});

function openAnotherWindow({ sandbox }) {
  spawn(findProgram("xmessage"), ["Another window"], { env: sandbox.env });
  // It does not tell the window manager its pid.
  return eventually(() => desktop.onlyWindowOf([0]));
}

sceneTest("status_updates_while_the_window_is_hidden", async (scene) => {
  // `untilWatched` ends a turn, perhaps a moment before the pane is watched.
  scene.sandbox.configure("[notifications]\nwhen_done = false\n");
  const notifications = await Notifications.listen(scene.sandbox);
  const [front, behind] = await startPuppets(scene, "front", "behind");
  const app = await launchOn(scene, "front");
  const { page } = app;
  const window = await windowOf(app);
  const expected = [];
  const notifies = async (puppet, question) => {
    puppet.turn(QUESTION, question);
    expected.push(new RegExp(question));
    await notifications.are(...expected);
  };
  const settle = async (...puppets) => {
    for (const puppet of puppets) puppet.report("idle");
    await titled(app, /^front/);
  };
  const staysSilent = async (question) => {
    front.turn(QUESTION, question);
    await titled(app, /^\(1\)/);
    // Its notification would have come before this one.
    await notifies(behind, `beside ${question}`);
    await settle(front, behind);
  };

  await untilWatched(app, front);
  await staysSilent("watched");

  await desktop.minimise(window);
  await page.hasFocus(false);
  await notifies(front, "minimised");
  await titled(app, /^\(1\)/);
  await settle(front);

  await desktop.activate(window);
  await kill((await scene.berth.status()).core_pid);
  await untilWatched(app, front);
  await staysSilent("reconnected");

  await desktop.activate(await openAnotherWindow(scene));
  await page.hasFocus(false);
  await notifies(front, "unfocused");
  await page.shows("tabs", /Has a question$/);
  await settle(front);

  await desktop.activate(window);
  await untilWatched(app, front);
  await app.quit();
  await notifies(front, "closed");
  await notifies(behind, "last of all");
  await (await scene.launch()).page.lists("inbox", ["front", "behind"]);
  await notifications.are(...expected);
});
