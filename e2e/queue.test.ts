import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { kill } from "./harness/processes.ts";
import { startPuppets } from "./harness/puppet.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually, gate } from "./harness/waiting.ts";

async function launchOn(scene, task) {
  const { page } = await scene.launch();
  await page.pick(task);
  await page.focusedSession();
  return page;
}

const says = (prompt, text, more = {}) => ({ prompt, replies: [{ text, ...more }] });

async function claudeTasks(scene, script, ...names) {
  const repository = await scene.sandbox.repository("shop");
  const server = await scene.claudeCode(script, [repository]);
  const tasks = [];
  for (const name of names) {
    const claude = ["--agent", "claude", "--prompt", script[0].prompt];
    tasks.push(await scene.berth.newTask(repository, name, claude));
  }
  return { server, tasks };
}

sceneTest("queued prompts are edited, reordered, cancelled and sent in turn", async (scene) => {
  const [agent] = await startPuppets(scene, "work");
  agent.report("working");
  const page = await launchOn(scene, "work");
  await page.shows("terminal", /^work is ready$/);
  const rows = (await page.texts("terminal")).length;
  await page.lists("notes", []);
  for (const text of ["one", "two", "three", "four"]) await page.answerDialog("compose", text);
  await page.lists("notes", ["4 queued"]);
  assert.equal((await page.texts("terminal")).length, rows);

  await page.click("4 queued");
  await page.clickIn("prompts", "one", "Move down");
  await page.lists("prompts", ["two", "one", "three", "four"]);
  await page.clickIn("prompts", "three", "Cancel prompt");
  await page.lists("prompts", ["two", "one", "four"]);
  await page.clickIn("prompts", "four", "Send next");
  await page.lists("prompts", ["four", "two", "one"]);
  await page.clickIn("prompts", "two", "Edit");
  await page.fill("Queued prompt", `never saved${Key.ESCAPE}`);
  await page.clickIn("prompts", "two", "Edit");
  await page.fill("Queued prompt", `two, edited${Key.ENTER}`);
  await page.lists("prompts", ["four", "two, edited", "one"]);

  for (const line of ["got 1: four", "got 2: two, edited", "got 3: one"]) {
    agent.report("done");
    await page.shows("terminal", new RegExp(`^${line}$`));
    agent.report("working");
    await page.shows("prompts", /^Received at/);
  }
  agent.report("done");
  await page.lists("prompts", []);
  await page.shows("earlierPrompts", /^one\s+Received at .* · Completed$/);
  await page.lists("notes", []);
});

sceneTest("a prompt waits visibly for a half-typed line", async (scene) => {
  await startPuppets(scene, "work");
  const page = await launchOn(scene, "work");
  await page.shows("terminal", /^work is ready$/);
  await page.type("half a");
  await page.answerDialog("compose", "queued");
  await page.shows("notes", /^1 queued\s+.*typed/);
  await page.focusedSession();
  await page.type(" line", Key.ENTER);
  await page.shows("terminal", /^got 1: half a line$/);
});

sceneTest("a prompt in doubt is sent again or discarded only on request", async (scene) => {
  await startPuppets(scene, "work");
  const page = await launchOn(scene, "work");
  await page.answerDialog("compose", "unacknowledged");
  await page.click("1 in doubt");
  await page.shows("prompts", /may or may not have arrived/);
  await page.click("Send again");
  await page.shows("terminal", /^got 1: unacknowledged\ngot 2: unacknowledged\n$/);
  await page.click("Discard");
  await page.lists("prompts", []);
  await page.lists("notes", []);
});

sceneTest("the composer keeps its draft, recalls prompts and sends to several", async (scene) => {
  const [a, b, c] = await startPuppets(scene, "a", "b", "c");
  await scene.berth.run("prompt", c.session, "an earlier prompt");
  const page = await launchOn(scene, "a");
  await page.shortcut("compose");
  await page.click("History");
  await page.shows("dialog", /an earlier prompt/);
  await page.click("History");
  await page.fill("Prompt", Key.ARROW_UP);
  await page.holds("Prompt", "an earlier prompt");
  await page.type(", again", Key.ARROW_UP, Key.ESCAPE);
  await page.lists("dialog", []);

  await page.shortcut("compose");
  await page.holds("Prompt", "an earlier prompt, again");
  await page.click("b");
  await page.click("c");
  await scene.berth.send(c.session, "\x03");
  await page.shows("dialog", /Killed|Exit/);
  await page.click("Queue for 3");
  await page.shows("alerts", /^Queued for 2 of 3 sessions\.\nc: /);
  for (const { session } of [a, b]) await scene.berth.shows(session, /^got 1: .*, again$/);
  await page.holds("Prompt", "an earlier prompt, again");
  await page.shows("dialog", /Queue prompt$/);
});

const echoing = (name, program = "sh") => `
[agents.${name}]
label = "${name}"
command = ["${program}", "-c", 'echo "${name} was asked: $1"; exec cat', "sh"]
prompt_args = ["{prompt}"]
`;

sceneTest("one prompt starts a task for each agent, and a failure is named", async (scene) => {
  scene.sandbox.configure(echoing("one") + echoing("two", "goes-missing") + echoing("three"));
  scene.sandbox.script("goes-missing", 'exec sh "$@"');
  const { page } = (await scene.launchWithTasks("earlier")).app;
  await page.shortcut("newTask");
  await page.shows("dialog", /Also give it to/);
  await page.type("Fix it", Key.TAB, "one");
  await page.click("two");
  await page.click("three");
  await scene.sandbox.run("rm", [`${scene.sandbox.bin}/goes-missing`]);
  await page.click("Start 3 tasks");

  await page.shows("alerts", /^2 of 3 tasks started\.\ntwo: .*goes-missing/);
  await page.holds("Prompt", "Fix it");
  await page.lists("tasks", ["earlier", "one: Fix it", "three: Fix it"]);
  await page.shows("terminal", /^one was asked: Fix it$/);
});

sceneTest("a real agent is interrupted, and then takes a prompt with a receipt", async (scene) => {
  const script = [
    says("Think hard", "Never said.", { after: gate().opened }),
    says("Next", "On it."),
  ];
  await claudeTasks(scene, script, "work");
  const page = await launchOn(scene, "work");
  await page.shows("tabs", /Working$/);
  await page.shortcut("interrupt");
  await page.shows("tabs", /Idle$/);
  await page.answerDialog("compose", "Next");
  await page.shortcut("queue");
  if (await page.texts("prompts")) await page.click("Send next");
  await page.shows("earlierPrompts", /^Next\s+Received at .* · Completed$/);
  await page.shows("terminal", /On it\./);
});

/** Ends every process at once, as losing power does. */
async function reboot({ sandbox }) {
  await eventually(async () => {
    await kill(...sandbox.processes());
    assert.deepEqual(sandbox.processes(), []);
  });
}

sceneTest("after a reboot, conversations resume one or all, and fork", async (scene) => {
  const script = [says("Remember teal", "Teal it is."), says("Try red", "Red in the fork.")];
  const { tasks } = await claudeTasks(scene, script, "first", "second", "third");
  for (const { session } of tasks) {
    await scene.berth.shows(session, /Teal it is\./);
    await scene.berth.run("wait", session, "--idle");
  }
  await reboot(scene);

  const page = await launchOn(scene, "first");
  await page.shows("outcome", /Interrupted/);
  await page.click("Resume");
  await page.shows("tabs", /Idle$/);
  await page.shows("terminal", /Teal it is\./);
  await page.click("Resume all (2)");
  await page.shows("tasks", /^first\s+Idle\s+second\s+Idle\s+third\s+Idle$/);

  await page.pick("Fork into a new task");
  await page.shows("dialog", /A copy of the conversation/);
  await page.type("Try red", Key.ENTER);
  await page.lists("selectedTask", ["first fork"]);
  await page.shows("terminal", /Teal it is\.[^]*Red in the fork\./);
});
