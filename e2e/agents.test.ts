// The same turns in each of the four real agents, with no window.
import assert from "node:assert/strict";

import { AGENTS, CLEAR_LINE, RAMBLING, SAY, Stage } from "./harness/agent-stage.ts";
import { binary } from "./harness/binaries.ts";
import { claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { findProgram } from "./harness/sandbox.ts";
import { sceneTest } from "./harness/scene.ts";

const DELEGATE = "Get some help";
const SUBTASK = "Look into the matter";
const SPEND = "Spend the rest";
/** The price table need not know the models that these agents choose. */
const PRICES = ["claude-opus-5-6", "gpt-6.3-astra"]
  .map((model) => `[prices."${model}"]\ninput = 1\noutput = 5\n`)
  .join("");

/** Root starts the core in a namespace where it is an ordinary user, and so is each file's owner. */
async function startCoreAsOrdinaryUser({ sandbox }) {
  if (process.getuid() !== 0) return;
  const asUser = ["--map-user=1000", "--map-group=1000", binary("berth"), "status"];
  await sandbox.run(findProgram("unshare"), asUser);
}

async function approves(stage, session) {
  const prompt = await session.queue(SAY.run);
  const { request } = await session.is("needs_approval");
  if (request) assert.match(request.action, /echo ran >> /);
  assert.deepEqual(stage.commandsRun(), []);
  await session.answer("approve");
  assert.equal((await session.endOf(prompt)).outcome, "completed");
  await session.is("done");
  assert.deepEqual(stage.commandsRun(), ["ran"]);
}

/** After a denial some agents stop, and some ask the model what to do instead. */
async function denies(stage, session) {
  const calls = stage.server.conversations.length;
  const prompt = await session.queue(SAY.run);
  await session.answer("deny");
  const { outcome } = await session.endOf(prompt);
  const wentOn = stage.server.conversations.length === calls + 2;
  assert.equal(outcome, wentOn ? "completed" : "interrupted");
  assert.equal((await session.is(wentOn ? "done" : "idle")).request, null);
  assert.deepEqual(stage.commandsRun(), ["ran"]);
}

async function interrupts(stage, session, berth) {
  const prompt = await session.queue(SAY.ramble);
  await stage.untilRambling(session);
  await session.shows(/It goes on and on/);
  await berth.run("interrupt", session.id);
  const { outcome, by } = await session.endOf(prompt);
  assert.deepEqual([outcome, by], ["interrupted", "user"]);
  await session.is("idle");
  await session.until(() => assert.deepEqual(stage.server.held, []));
}

async function fails(session) {
  const { outcome, by, message } = await session.failsAt(SAY.badRequest);
  assert.deepEqual([outcome, by], ["failed", "provider"]);
  assert.match(message, /Scripted error 400/);
  await session.is("failed");
}

async function resumes(stage, session) {
  await session.loseHost();
  const { conversation } = await session.is("exited");
  assert.ok(conversation);
  const resumed = await session.resume();
  await resumed.is("idle");
  await resumed.completes(SAY.goodbye);
  const activity = await resumed.is("done");
  assert.equal(activity.conversation, conversation);
  assert.deepEqual(activity.degraded, []);
  assert.equal(stage.timesInConversation(SAY.hello), 1);
}

for (const agent of AGENTS) {
  sceneTest(`${agent.name}: approval, denial, interrupt, API error and resume`, async (scene) => {
    const stage = await Stage.set(scene, agent);
    const { session } = await stage.start(["--prompt", SAY.hello]);
    assert.deepEqual((await session.is("done")).degraded, []);
    await stage.usageMatchesLedger();

    await approves(stage, session);
    await denies(stage, session);
    await interrupts(stage, session, scene.berth);
    await fails(session);
    await stage.usageMatchesLedger();
    await resumes(stage, session);
    await stage.usageMatchesLedger();
  });

  sceneTest(`${agent.name}: an ordinary user keeps their own hook and settings`, async (scene) => {
    const { sandbox } = scene;
    const stage = await Stage.set(scene, agent);
    const hook = sandbox.script("own-hook", `id -u >> '${sandbox.home}/hooked'`);
    const settings = agent.addOwnHook(sandbox, hook);
    const before = sandbox.read(settings);
    await startCoreAsOrdinaryUser(scene);

    const { session } = await stage.start();
    await session.completes(SAY.hello);
    assert.deepEqual((await session.is("done")).degraded, []);
    await stage.usageMatchesLedger();
    await session.stop();

    assert.deepEqual(sandbox.lines("hooked"), [String(process.getuid() || 1000)]);
    assert.equal(sandbox.read(settings), before);
  });

  sceneTest(`${agent.name}: a subagent's tokens count, and a budget stops it`, async (scene) => {
    const { berth } = scene;
    scene.sandbox.configure(PRICES);
    const stage = await Stage.set(scene, agent, [
      ...agent.delegation(DELEGATE, SUBTASK),
      { prompt: SPEND, replies: [{ tool: agent.harmless }, RAMBLING] },
    ]);
    const { task, session } = await stage.start();
    await session.completes(DELEGATE);
    assert.match((await session.is("done")).last_turn.message, /Delegated/);
    const isSubtask = ({ role, text }) => role === "user" && text.includes(SUBTASK);
    assert.ok(stage.server.conversations.some((messages) => messages.some(isSubtask)));
    await stage.usageMatchesLedger();

    // The next call costs more than the hundredth of a cent that is left.
    const { totals } = JSON.parse(await berth.run("usage", "--task", task.id, "--json"));
    assert.equal(totals.unpriced_calls, 0);
    await berth.run("budget", "set", "--task", task.id, (totals.cost_usd + 0.0001).toFixed(6));
    const { outcome, by } = await session.endOf(await session.queue(SPEND));
    assert.deepEqual([outcome, by], ["over_budget", "budget"]);
    await session.is("idle");

    const calls = stage.server.conversations.length;
    await assert.rejects(session.queue(SAY.hello), /budget/i);
    await session.type(SAY.hello, /budget|Failed to send prompt/i);
    assert.equal(stage.server.conversations.length, calls);

    await berth.run("budget", "set", "--task", task.id, "none");
    if (agent === claudeCode) {
      // A moment after refusing a prompt, it puts it back into the input.
      await session.shows(/Original prompt[^]*❯\sSay hello/);
      await session.pressUntil({ key: CLEAR_LINE, shows: /Original prompt[^❯]*❯(?!\sSay)/ });
    } else {
      await session.press(CLEAR_LINE);
    }
    await session.completes(SAY.goodbye);
  });
}

sceneTest("claude: the user's status line still shows", async (scene) => {
  const stage = await Stage.set(scene, claudeCode);
  const command = scene.sandbox.script("own-status", "echo My own status line");
  scene.sandbox.amend(".claude/settings.json", { statusLine: { type: "command", command } });
  const { session } = await stage.start();
  await session.completes(SAY.hello);
  await session.shows(/My own status line/);
});

for (const agent of [claudeCode, codex]) {
  sceneTest(`${agent.name}: a fork goes on in its own task, and counts once`, async (scene) => {
    const where = { tool: agent.shell(`pwd >> ~/${agent.name}.ran`) };
    const stage = await Stage.set(scene, agent, [
      { prompt: "Where are you", replies: [where, { text: "Here." }] },
    ]);
    const parent = await stage.start(["--prompt", SAY.hello]);
    const { conversation } = await parent.session.is("done");

    const { task, session } = await stage.fork(parent.session);
    const prompt = await session.queue("Where are you");
    await session.answer("approve");
    assert.equal((await session.endOf(prompt)).outcome, "completed");
    assert.equal(stage.timesInConversation(SAY.hello), 1);
    assert.deepEqual(stage.commandsRun(), [task.worktree]);
    assert.notEqual(task.worktree, parent.task.worktree);
    assert.notEqual((await session.is("done")).conversation, conversation);

    await parent.session.completes(SAY.goodbye);
    assert.equal(stage.timesInConversation("Where are you"), 0);
    await stage.usageMatchesLedger();
  });
}
