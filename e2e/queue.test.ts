import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { SAY, Stage } from "./harness/agent-stage.ts";
import { bash, claudeCode } from "./harness/claude-code.ts";
import { kill } from "./harness/processes.ts";
import { startPuppets } from "./harness/puppet.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

async function launchOn(scene, task) {
  const { page } = await scene.launch();
  await page.shows("tasks", /./);
  await page.pick(task);
  await page.focusedSession();
  return page;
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
  await scene.berth.newTask(await scene.sandbox.repository("shop"), "work", ["--", "cat", "-n"]);
  const page = await launchOn(scene, "work");
  await page.answerDialog("compose", "unacknowledged");
  await page.click("1 in doubt");
  await page.shows("prompts", /In doubt\. It was typed/);
  await page.click("Send again");
  await page.shows("terminal", /^ +2\s+unacknowledged$/);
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
  const stage = await Stage.set(scene, claudeCode);
  const { session } = await stage.start(["--prompt", SAY.ramble]);
  const page = await launchOn(scene, "claude-1");
  await stage.untilRambling(session);
  await page.shows("terminal", /It goes on and on/);
  await page.answerDialog("compose", SAY.hello);
  await page.shows("notes", /^1 queued\s+The agent is working\.$/);
  await page.shortcut("interrupt");
  await page.shows("terminal", /Hello there\./);
  await page.shortcut("queue");
  await page.shows("earlierPrompts", /^Say hello\s+Received at .* · Completed$/);
  await page.shows("earlierPrompts", /^Ramble on\s+Received at .* · Interrupted/);
});

sceneTest("a rate limit, and a server that a turn left running, are noted", async (scene) => {
  const serve = { tool: bash("sleep 4310", { run_in_background: true }) };
  const script = [{ prompt: "Serve it", replies: [serve, { text: "It is up." }] }];
  const stage = await Stage.set(scene, { ...claudeCode, args: ["--allowedTools=Bash"] }, script);
  await stage.start(["--prompt", "Serve it"]);
  const page = await launchOn(scene, "claude-1");
  await page.shows("tabs", /Done$/);
  await page.click((await page.shows("notes", /^\d+ in background$/))[0]);
  await page.shows("dialog", /in the background[^]*sleep 4310/);
  await page.type(Key.ESCAPE);

  await page.answerDialog("compose", SAY.rateLimit);
  await page.shows("tabs", /Rate-limited$/);
  await page.shows("notes", /^(Resets at|No reset time)/);
});

/** As losing power does: the hosts go first, so none sees its program end. */
async function reboot({ sandbox, berth }) {
  const hosts = JSON.parse(await berth.run("ls", "--json")).map(({ host_pid }) => host_pid);
  await kill(...berth.coreProcesses(), ...hosts);
  await eventually(async () => {
    await kill(...sandbox.processes());
    assert.deepEqual(sandbox.processes(), []);
  });
}

sceneTest("after a reboot, conversations resume one or all, and fork", async (scene) => {
  const stage = await Stage.set(scene, claudeCode);
  for (let started = 0; started < 3; started += 1) {
    const { task } = await stage.start(["--prompt", SAY.hello]);
    await scene.berth.shows(task.session, /Hello there\./);
    await scene.berth.run("wait", task.session, "--idle");
  }
  await reboot(scene);

  const page = await launchOn(scene, "claude-1");
  await page.shows("outcome", /Interrupted/);
  await page.click("Resume");
  await page.shows("tabs", /Idle$/);
  await page.shows("terminal", /Hello there\./);
  await page.click("Resume all (2)");
  await page.shows("tasks", /^(claude-\d\s+Idle\s*){3}$/);

  await page.pick("Fork into a new task");
  await page.shows("dialog", /A copy of the conversation/);
  await page.type(SAY.goodbye, Key.ENTER);
  await page.lists("selectedTask", ["claude-1 fork"]);
  await page.shows("terminal", /Hello there\.[^]*Farewell\./);
});
