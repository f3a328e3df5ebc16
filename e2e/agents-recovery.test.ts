// How a real agent's failures are told, and how its conversation is taken up again.
import assert from "node:assert/strict";

import { SAY, Stage } from "./harness/agent-stage.ts";
import { claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { gemini } from "./harness/gemini.ts";
import { isRunning } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { DUMMY_KEY } from "./model/server.ts";

const NESTED = "Answer from inside";

/** `nested` runs the same agent once, in a conversation of its own. */
const RESUMABLE = [
  { agent: claudeCode, model: "claude-haiku-4-5", nested: "claude --print" },
  { agent: codex, model: "gpt-6.1-sol", nested: `OPENAI_API_KEY=${DUMMY_KEY} codex exec` },
  { agent: gemini, model: "gemini-2.5-flash", nested: `GEMINI_API_KEY=${DUMMY_KEY} gemini -p` },
];

async function runsWithApproval(session, text) {
  const prompt = await session.queue(text);
  await session.answer("approve");
  assert.equal((await session.endOf(prompt)).outcome, "completed");
}

sceneTest("resume_keeps_folder_flags_and_conversation", async (scene) => {
  for (const { agent, model, nested } of RESUMABLE) {
    const ran = `~/${agent.name}.ran`;
    const wander = agent.shell(
      `mkdir deeper && cd deeper && ${nested} '${NESTED}' > ${ran} < /dev/null`,
    );
    const stage = await Stage.set(scene, agent, [
      { prompt: "Wander off", replies: [{ tool: wander }, { text: "Wandered." }] },
      { prompt: NESTED, replies: [{ text: "From inside." }] },
      {
        prompt: "Where are you",
        replies: [{ tool: agent.shell(`pwd > ${ran}`) }, { text: "Here." }],
      },
    ]);
    const { task, session } = await stage.start(["--prompt", SAY.hello], ["--model", model]);
    const { conversation } = await session.is("done");
    const firstModel = stage.server.ledger.entries.find(agent.records).model;
    await runsWithApproval(session, "Wander off");
    assert.match(scene.sandbox.read(`${agent.name}.ran`), /From inside/);
    assert.equal((await session.activity()).conversation, conversation);

    // Both ask while the first process still runs.
    const { pid } = await session.record();
    const attempts = await Promise.allSettled([session.resume(), session.resume()]);
    const resumed = attempts.find(({ status }) => status === "fulfilled").value;
    const live = await scene.berth.sessions();
    assert.deepEqual(
      live.map(({ id }) => id),
      [resumed.id],
    );
    assert.ok(!isRunning(pid));

    await runsWithApproval(resumed, "Where are you");
    assert.deepEqual(stage.commandsRun(), [task.worktree]);
    assert.deepEqual((await resumed.record()).argv, [...agent.args, "--model", model]);
    assert.equal(stage.server.ledger.entries.findLast(agent.records).model, firstModel);
    assert.equal(stage.timesInConversation(SAY.hello), 1);
    assert.equal((await resumed.activity()).conversation, conversation);
    await resumed.stop();
  }
});

/** Checks that the one who waited and the session tell of the same end, and returns it. */
async function told(session, waiting) {
  const { end, outcome, by, message } = await waiting;
  assert.deepEqual(Object.keys(end).toSorted(), [
    "by",
    "ended_at",
    "message",
    "message_file",
    "outcome",
    "process",
  ]);
  assert.deepEqual([outcome, by, message], [end.outcome, end.by, end.message]);
  assert.deepEqual((await session.activity()).last_turn, end);
  return end;
}

const PROVIDER_FAILURES = [
  { prompt: SAY.badRequest, outcome: "failed" },
  { prompt: SAY.cut, outcome: "failed" },
  { prompt: SAY.rateLimit, outcome: "rate_limited", retriedBy: gemini },
];

const DEATHS = [
  { signal: "SIGKILL", ends: { exit_code: null, signal: 9, timed_out: false } },
  { signal: "SIGTERM", ends: { exit_code: 143, signal: null, timed_out: false } },
];

sceneTest("failures_have_one_shape_at_the_boundary", async (scene) => {
  for (const agent of [claudeCode, codex, gemini]) {
    const { session } = await (await Stage.set(scene, agent)).start();
    for (const { prompt, outcome, retriedBy } of PROVIDER_FAILURES) {
      if (retriedBy === agent) continue;
      const end = await told(session, session.failsAt(prompt));
      const what = `${agent.name}, ${prompt}: ${JSON.stringify(end)}`;
      assert.deepEqual([end.outcome, end.by, end.process], [outcome, "provider", null], what);
      assert.ok(end.message, what);
      await session.is(outcome);
    }
    await session.stop();
  }

  const stage = await Stage.set(scene, claudeCode);
  for (const { signal, ends } of DEATHS) {
    const { session } = await stage.start();
    const waiting = session.failsAt(SAY.ramble);
    await stage.untilRambling(session);
    process.kill((await session.record()).pid, signal);
    const end = await told(session, waiting);
    assert.deepEqual([end.outcome, end.by, end.process], ["failed", "agent", ends]);
    await session.is("exited");
  }
});
