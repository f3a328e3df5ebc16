import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { Api } from "./harness/api.ts";
import { kill } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { installStandIn } from "./harness/stand-in.ts";
import { eventually } from "./harness/waiting.ts";

/** No machine has this much free. */
const NO_ROOM = { key: ["limits", "free_memory_mb"], value: 4_000_000_000 };
const ROOM = { ...NO_ROOM, value: 0 };

async function startAgents({ sandbox, berth }, prompts) {
  installStandIn(sandbox);
  const repository = await sandbox.repository("shop");
  const tasks = [];
  for (const [name, prompt] of Object.entries(prompts)) {
    const task = await berth.newTask(repository, name, ["--agent", "claude", "--prompt", prompt]);
    await berth.shows(task.session, /^ready$/);
    tasks.push(task);
  }
  return tasks;
}

sceneTest("new tasks queue for room, and one past a limit is stopped", async (scene) => {
  scene.sandbox.configure('default_agent = "claude"\n[limits]\nworking_tasks = 1\n');
  const [busy] = await startAgents(scene, { busy: "echo ready; read -r" });
  const { page } = await scene.launch();
  await page.click("busy");
  await page.shows("tasks", /^busy\s+Working$/);

  await page.answerDialog("newTask", "echo one");
  await page.shows("main", /“echo one” is queued\s+It waits because .* It is next[^]*^echo one$/);
  await page.answerDialog("newTask", "echo two");
  await page.shows("main", /“echo two” is queued\s+.* It has 1 ahead of it/);
  await page.shows("tasks", /Working\s+echo one\s+Queued\s+echo two\s+Queued$/);

  await page.click("Cancel task");
  await page.lists("tasks", ["busy", "echo one"]);
  await page.shortcut("newTask");
  await page.holds("Prompt", "echo two");
  await page.type(Key.ENTER);
  await page.click("Start now");
  await page.shows("terminal", /^two$/);
  await page.shows("tasks", /^echo one\s+Queued$/);

  await page.click("echo one");
  await scene.berth.send(busy.session, "\r");
  await page.shows("terminal", /^one$/);

  await page.pick("Processes for each task");
  await page.type("8", Key.ENTER);
  await page.offers("Reset Processes for each task");
  await page.click("Close");
  await page.focusedSession();
  await page.type("for each in {1..12}; do sleep 600 & done", Key.ENTER);
  await page.shows("alerts", /^Stopped for passing a limit\s+.*\b8\b/);
  await page.shows("tasks", /^busy\s+Done\s+echo one\s+Stopped\s+echo two\s+Done$/);
  assert.doesNotMatch((await page.texts("statusBar")).join(), /Resume/);
  await page.pick("Resume the conversation");
  await page.shows("tabs", /Idle$/);
  await page.lists("alerts", []);
});

sceneTest("resumes queue for room, halt at a crash, and go on when told", async (scene) => {
  const { sandbox, berth } = scene;
  await startAgents(scene, { a: "echo ready", b: "echo ready", c: "echo ready" });
  const api = new Api(sandbox);
  await api.call("settings.change", NO_ROOM);
  await berth.run("shutdown");
  await eventually(() => assert.deepEqual(berth.coreProcesses(), []));

  const { page } = await scene.launch();
  await page.click("a");
  await page.click("Resume all (3)");
  await page.shows("statusBar", /Resuming: 3 to go/);
  await page.click("Cancel every queued resume");
  await page.offers("Resume all (3)");

  await page.click("Resume");
  await page.shows("outcome", /^Queued to resume\s+It waits because .*memory/);
  await page.click("Cancel");
  await page.shows("outcome", /^Stopped by Berth/);
  await page.offers("Resume");
  await page.lists("alerts", []);

  // One waits at this window's own request, and the others with no caller.
  await page.click("Resume");
  await page.shows("statusBar", /Resuming: 1 to go/);
  await page.pick("Resume all interrupted agents");
  await page.shows("statusBar", /Resuming: 3 to go/);
  await page.shows("tasks", /^a\s+Queued\s+b\s+Queued\s+c\s+Queued$/);
  await page.click("Resume now");
  await page.shows("tabs", /Idle$/);
  await page.shows("statusBar", /Resuming: 2 to go/);

  await kill((await berth.status()).core_pid);
  await page.shows("statusBar", /Resuming halted/);
  await page.click("b");
  await page.shows("outcome", /^Halted/);
  await api.call("settings.change", ROOM);
  await page.click("Resume the rest (2)");
  await page.shows("tasks", /^a\s+Idle\s+b\s+Idle\s+c\s+Idle$/);
  assert.doesNotMatch((await page.texts("statusBar")).join(), /Resum/);
});
