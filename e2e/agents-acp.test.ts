// The same turns in each of the four real agents, over ACP and in the window.
import assert from "node:assert/strict";

import { AGENTS, SAY, Stage } from "./harness/agent-stage.ts";
import { codex } from "./harness/codex.ts";
import { AgentView } from "./harness/conversation.ts";
import { kill } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually, gate } from "./harness/waiting.ts";

const CALCULATE = "Do the sum";
const RECITE = "Count the lines";
const LINES = Array.from({ length: 12 }, (_, index) => `This is line ${index + 1}.`);
const RECITAL = LINES.join("\n\n");

/** What it prints is not in its text. */
const commandFor = ({ name }) => `echo ran >> ~/${name}.ran; echo $((6000 + 789))`;

function script(agent, restOfRecital) {
  const calculate = { tool: agent.shell(commandFor(agent)) };
  return [
    { prompt: CALCULATE, replies: [calculate, { text: "That is the sum." }] },
    { prompt: RECITE, replies: [{ text: RECITAL, halfwayUntil: restOfRecital.opened }] },
  ];
}

/** The conversation on record, with a line for each item. */
async function outline(session) {
  return (await session.conversation()).items.map(({ body }) => {
    const { type, end, status, title, text } = body;
    return `${type}: ${end?.outcome ?? status ?? title ?? text.text ?? text}`;
  });
}

/** Waits until the turn of this prompt has ended, and returns how. */
function endOf(session, text) {
  return session.until(async () => {
    const prompt = (await session.prompts()).find((each) => each.text === text);
    return prompt?.end ?? assert.fail(`the prompt has not ended: ${JSON.stringify(prompt)}`);
  });
}

async function completesWith(session, text, items) {
  assert.equal((await endOf(session, text)).outcome, "completed");
  const all = await outline(session);
  assert.deepEqual(all.slice(all.indexOf(`prompt: ${text}`) + 1), [...items, "end: completed"]);
}

async function isWhole({ stage }, session) {
  await stage.usageMatchesLedger();
  await session.until(({ state, degraded }) => assert.deepEqual([state, degraded], ["done", []]));
}

/** A row that is drawn may yet lie below the edge. */
async function isFollowing({ page }) {
  await page.rest();
  assert.doesNotMatch((await page.texts("agentView")).join(), /Jump to latest/);
}

async function answers(cast) {
  const { session, view } = cast;
  await view.send(SAY.hello);
  await view.shows(/^Say hello\nHello there\.$/);
  await completesWith(session, SAY.hello, ["message: Hello there."]);
  assert.equal((await outline(session))[0], `prompt: ${SAY.hello}`);
  await isWhole(cast, session);
}

async function approves({ agent, stage, session, page, view }) {
  await view.send(CALCULATE);
  await page.shows("permission", /; echo \$\(\(6000 \+ 789\)\)$/);
  await session.is("needs_approval");
  assert.deepEqual(stage.commandsRun(), []);
  await view.answer(agent.acp.allow);
  await view.shows(/^That is the sum\.$/);
  await page.lists("permission", []);
  await completesWith(session, CALCULATE, ["tool: completed", "message: That is the sum."]);
  assert.deepEqual(stage.commandsRun(), ["ran"]);
  await page.click(commandFor(agent));
  await view.shows(/^6789$/);
}

/** After a denial some agents stop, and some ask the model what to do instead. */
async function denies({ stage, session, page, view }) {
  await view.send(SAY.run);
  await page.shows("permission", /echo ran >> /);
  await session.answer("deny");
  const { outcome } = await endOf(session, SAY.run);
  const wentOn = stage.callsAbout(SAY.run).length === 2;
  assert.equal(outcome, wentOn ? "completed" : "interrupted");
  await page.lists("permission", []);
  assert.deepEqual(stage.commandsRun(), ["ran"]);
}

async function cancels({ stage, session, view }) {
  await view.send(SAY.ramble);
  await stage.untilRambling(session);
  await view.shows(/^It goes on and on\.$/);
  await view.cancel();
  await view.shows(/^It goes on[^]*^Interrupted by you$/);
  const { outcome, by } = await endOf(session, SAY.ramble);
  assert.deepEqual([outcome, by], ["interrupted", "user"]);
  await session.is("idle");
  await session.until(() => assert.deepEqual(stage.server.held, []));
}

async function fails({ session, view }) {
  await view.send(SAY.badRequest);
  await view.shows(/^Failed because of/);
  await view.shows(/Scripted error 400/);
  const { outcome, by, message } = await endOf(session, SAY.badRequest);
  assert.deepEqual([outcome, by], ["failed", "provider"]);
  assert.match(message, /Scripted error 400/);
  await session.is("failed");
}

async function outlivesCore({ berth, stage, session, page, view, restOfRecital }) {
  await view.send(RECITE);
  await stage.untilRambling(session);
  await view.shows(/^This is line 1\.$/);
  const { core_pid, supervisor_pid } = await berth.status();
  // While its supervisor is paused, the core stays dead.
  process.kill(supervisor_pid, "SIGSTOP");
  await kill(core_pid);
  await page.shows("statusBar", /Reconnecting/);
  restOfRecital.open();
  await eventually(() => assert.deepEqual(stage.server.held, []));
  process.kill(supervisor_pid, "SIGCONT");

  await view.shows(new RegExp(`^${[RECITE, ...LINES].join("\\n+")}$`));
  await completesWith(session, RECITE, [`message: ${RECITAL}`]);
}

async function countsOnce({ agent, berth, stage }) {
  await stage.usageMatchesLedger();
  const imported = JSON.parse(await berth.run("usage", "import", "--agent", agent.name, "--json"));
  assert.notEqual(imported.files, 0);
  assert.equal(imported.new_calls, 0);
  await stage.usageMatchesLedger();
}

async function resumes(cast) {
  const { stage, session, view } = cast;
  const before = await outline(session);
  const { conversation } = await session.activity();
  const resumed = await session.resume();
  await view.shows(/^Run the command$[^]*^Resumed$/);
  await view.send(SAY.goodbye);
  await view.shows(/^Resumed\nSay goodbye\nFarewell\.$/);
  await endOf(resumed, SAY.goodbye);
  const added = [
    "notice: Resumed",
    `prompt: ${SAY.goodbye}`,
    "message: Farewell.",
    "end: completed",
  ];
  assert.deepEqual(await outline(resumed), [...before, ...added]);
  assert.equal(stage.timesInConversation(SAY.hello), 1);
  assert.equal((await resumed.activity()).conversation, conversation);
  await isWhole(cast, resumed);
}

for (const agent of AGENTS) {
  sceneTest(`${agent.name}: approval, cancel, API error, lost core and resume`, async (scene) => {
    const restOfRecital = gate();
    const stage = await Stage.set(scene, agent, script(agent, restOfRecital));
    const { name, session } = await stage.startInAgentView();
    const { page } = await scene.launch();
    await page.click(name);
    const view = new AgentView(page);
    const cast = { agent, berth: scene.berth, stage, session, page, view, restOfRecital };

    await answers(cast);
    await approves(cast);
    for (const turn of [cancels, fails, outlivesCore, denies, countsOnce, resumes]) {
      await turn(cast);
      await isFollowing(cast);
    }
  });
}

sceneTest("codex: a subagent's tokens count in Agent view", async (scene) => {
  const stage = await Stage.set(scene, codex, codex.delegation("Get some help", "Look into it"));
  const { session } = await stage.startInAgentView();
  await session.completes("Get some help");
  assert.notEqual(stage.callsAbout("Look into it").length, 0);
  await stage.usageMatchesLedger();
});
