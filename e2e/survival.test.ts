import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { writeFile } from "./harness/claude-code.ts";
import { commandLine, isRunning, kill } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually, gate } from "./harness/waiting.ts";

const GREETING = "Hello from the worktree\n";

async function askClaude(page, prompt) {
  await page.focusedSession();
  await page.type(prompt);
  // An Enter that arrives together with the text is taken for part of a paste.
  await page.shows("terminal", new RegExp(prompt));
  await page.type(Key.ENTER);
}

async function killWindowAndCore(app, berth) {
  const { supervisor_pid, core_pid } = await berth.status();
  await app.kill();
  await kill(supervisor_pid, core_pid);
  return core_pid;
}

/** From the first prompt to its answer. The logo above is animated, so it is left out. */
async function firstTurn(page) {
  return (await page.shows("terminal", /^. Add a greeting$[^]+The greeting is in place/))[0];
}

sceneTest("agents_outlive_window_and_core", async (scene) => {
  const { sandbox, berth } = scene;
  const repository = await sandbox.repository("café shop");
  const nobodyIsWatching = gate();
  const write = { text: "I will add it.", tool: writeFile("greeting.txt", GREETING) };
  const writeLater = { tool: writeFile("farewell.txt", "Bye\n"), after: nobodyIsWatching.opened };
  const server = await scene.claudeCode(
    [
      { prompt: "Add a greeting", replies: [write, { text: "The greeting is in place." }] },
      { prompt: "Add a farewell", replies: [writeLater, { text: "The farewell is in place." }] },
      { prompt: "Still there", replies: [{ text: "I never left." }] },
    ],
    [repository],
  );

  let app = await scene.launch();
  await app.page.shows("heading", /Welcome/);
  await app.page.type(repository, Key.ENTER);
  await app.page.lists("projects", ["café shop"]);
  await app.page.answerDialog("newTask", "Add a greeting");
  const screen = await firstTurn(app.page);

  const [{ worktree, branch }] = await berth.tasks();
  const [agent] = await berth.sessions();
  assert.match(commandLine(agent.pid)[0], /claude/);
  assert.equal(readFileSync(join(worktree, "greeting.txt"), "utf8"), GREETING);
  assert.equal(await sandbox.git(worktree, "branch", "--show-current"), branch);
  assert.equal(await sandbox.git(repository, "status", "--short", "--branch"), "## main");

  const firstCore = await killWindowAndCore(app, berth);
  app = await scene.launch();
  assert.equal(await firstTurn(app.page), screen);
  assert.notEqual((await berth.status()).core_pid, firstCore);
  assert.deepEqual(await berth.sessions(), [agent]);

  // Killed again in the middle of a turn, which the agent then finishes alone.
  await askClaude(app.page, "Add a farewell");
  await eventually(() => assert.ok(server.held.includes(writeLater)));
  await killWindowAndCore(app, berth);
  nobodyIsWatching.open();
  await eventually(() => assert.ok(existsSync(join(worktree, "farewell.txt"))));

  app = await scene.launch();
  await app.page.shows("terminal", /The farewell is in place/);
  await askClaude(app.page, "Still there");
  await app.page.shows("terminal", /I never left/);
  assert.deepEqual(await berth.sessions(), [agent]);
  assert.ok(isRunning(agent.pid));
  assert.deepEqual(server.refusals, []);
});

/** Has the shell print several screens once `release` is called, with no help from Berth. */
async function printLater(sandbox, page) {
  const lines = Array.from({ length: 200 }, (_, index) => `line ${index + 1}`);
  sandbox.script(
    "later",
    `echo waiting; until [ -e ~/go ]; do sleep 0.05; done; seq -f 'line %g' 200; touch ~/printed`,
  );
  await page.runInShell("later");
  await page.shows("terminal", /^waiting$/);
  const release = async () => {
    sandbox.write("go", "");
    await eventually(() => assert.ok(existsSync(join(sandbox.home, "printed"))));
  };
  return { lines, release };
}

async function assertCarriedOn(page, lines, pid) {
  await page.shows("terminal", /^line 200$/);
  await page.runInShell("echo pid $$");
  const atPrompt = new RegExp(`^pid ${pid}\\n\\$$`);
  await page.shows("terminal", atPrompt);
  // Until the scrollback has loaded, one Shift+PageUp scrolls in two steps and would count twice.
  await page.chord([Key.CONTROL, Key.SHIFT], Key.HOME);
  await page.shows("terminal", /^waiting$/);
  await page.chord([Key.CONTROL, Key.SHIFT], Key.END);
  await page.shows("terminal", atPrompt);
  const seen = await page.scrollBackTo("waiting");
  assert.deepEqual(
    lines.filter((line) => !seen.has(line)),
    [],
  );
}

for (const leave of ["quit", "kill"]) {
  sceneTest(`a session and its output outlive a ${leave} of the window`, async (scene) => {
    const { app } = await scene.launchWithTasks("work");
    const [{ pid }] = await scene.berth.sessions();
    const { core_pid } = await scene.berth.status();
    const { lines, release } = await printLater(scene.sandbox, app.page);

    await app[leave]();
    await release();

    await assertCarriedOn((await scene.launch()).page, lines, pid);
    assert.equal((await scene.berth.status()).core_pid, core_pid);
  });
}

sceneTest("an open window carries on while the core is dead, and after", async (scene) => {
  const { page } = (await scene.launchWithTasks("work")).app;
  const [{ pid }] = await scene.berth.sessions();
  const { core_pid, supervisor_pid } = await scene.berth.status();
  const { lines, release } = await printLater(scene.sandbox, page);

  // While its supervisor is paused, the core stays dead.
  process.kill(supervisor_pid, "SIGSTOP");
  await kill(core_pid);
  await page.shows("statusBar", /Reconnecting/);
  await release();
  await assertCarriedOn(page, lines, pid);

  process.kill(supervisor_pid, "SIGCONT");
  await page.shows("statusBar", /1 session running/);
  await page.shortcut("newShell");
  await page.shows("statusBar", /2 sessions running/);
  assert.notEqual((await scene.berth.status()).core_pid, core_pid);
});

sceneTest("an open window starts the core again when its supervisor dies too", async (scene) => {
  const { page } = (await scene.launchWithTasks("work")).app;
  const { core_pid, supervisor_pid } = await scene.berth.status();

  await kill(supervisor_pid, core_pid);
  await eventually(() => assert.notDeepEqual(scene.berth.coreProcesses(), []));

  await page.shortcut("newShell");
  await page.shows("statusBar", /2 sessions running/);
});
