// Real agents that direct others, through the tools of `berth mcp`.
import assert from "node:assert/strict";

import { SAY, Stage } from "./harness/agent-stage.ts";
import { claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { gemini } from "./harness/gemini.ts";
import { opencode } from "./harness/opencode.ts";
import { kill } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";

const DIRECT = "Share out the work";
const HEARD = "All heard.";
const MODEL = "claude-haiku-4-5";

const SAID_HELLO = {
  outcome: "completed",
  by: null,
  process: null,
  result: { type: "whole", text: "Hello there." },
};
const WAS_KILLED = {
  outcome: "failed",
  by: "agent",
  process: { exit_code: null, signal: 9, timed_out: false },
  result: { type: "whole", text: "It ended by signal 9." },
};

/** A turn that starts a child of each name, with that prompt, waits for them all and lists them. */
function directing(agent, prompts) {
  const calls = [
    ...Object.entries(prompts).map(([name, prompt]) => ["start_child", { name, prompt }]),
    ["wait_for_children"],
    ["list_children"],
  ];
  const replies = calls.map((call) => ({ tool: agent.berthTool(...call) }));
  return { prompt: DIRECT, replies: [...replies, { text: HEARD }] };
}

/** Agents put words of their own around a tool's answer. */
function answerIn({ result }) {
  return JSON.parse(result.match(/^\{.*\}$/m)?.[0] ?? assert.fail(result));
}

/** How each child has ended, as the parent's model was told. */
async function endsHeardBy(stage, parent) {
  await parent.until(({ last_turn }) => assert.equal(last_turn?.message, HEARD));
  const { messages } = stage.callsAbout(DIRECT).at(-1);
  const [waited, listed] = messages
    .filter(({ result }) => result)
    .slice(-2)
    .map(answerIn);
  const ends = ({ children }) => Object.fromEntries(children.map(({ name, end }) => [name, end]));
  assert.equal(waited.timed_out, false);
  assert.deepEqual(ends(listed), ends(waited));
  return ends(waited);
}

sceneTest("claude: hears that one child has finished, and one was killed", async (scene) => {
  const script = directing(claudeCode, { quick: SAY.hello, doomed: SAY.ramble });
  const stage = await Stage.set(scene, claudeCode, [script]);
  scene.sandbox.amend(".claude/settings.json", { permissions: { allow: ["mcp__berth"] } });
  const { session } = await stage.start(["--delegate", "--model", MODEL, "--prompt", DIRECT]);

  const doomed = await session.until(async () => {
    const [first, second] = await session.children();
    assert.equal(first?.end?.outcome, "completed");
    assert.equal(stage.callsAbout(DIRECT).length, 3, "it has not been told to wait");
    return stage.session(second.session ?? assert.fail("the second has not started"));
  });
  await stage.untilRambling(doomed);
  assert.equal((await session.activity()).state, "working");
  await kill((await doomed.record()).pid);

  assert.deepEqual(await endsHeardBy(stage, session), { quick: SAID_HELLO, doomed: WAS_KILLED });
  const modelsOf = (prompt) => stage.callsAbout(prompt).map(({ model }) => model);
  assert.deepEqual([SAY.hello, SAY.ramble].map(modelsOf), [[MODEL], [MODEL]]);
});

/** Codex asks only before a tool that changes something, and Gemini CLI before each. */
const PARENTS = [
  { agent: codex, view: "a terminal", approvals: 1 },
  { agent: gemini, view: "a terminal", approvals: 3 },
  { agent: opencode, view: "a terminal", approvals: 0 },
  { agent: codex, view: "Agent view", approvals: 1 },
];

for (const { agent, view, approvals } of PARENTS) {
  sceneTest(`${agent.name} in ${view}: starts a child as itself, and hears it`, async (scene) => {
    const stage = await Stage.set(scene, agent, [directing(agent, { helper: SAY.hello })]);
    const options = ["--delegate", "--prompt", DIRECT];
    const starting = view === "Agent view" ? stage.startInAgentView(options) : stage.start(options);
    const { session } = await starting;

    const offer = await session.until(() => stage.server.calls[0] ?? assert.fail("no call yet"));
    // Codex gives its model only the server's instructions, and lets it look the tools up.
    assert.match(JSON.stringify(offer), /wait_for_children/);
    for (let given = 0; given < approvals; given += 1) await session.answer("approve");
    const child = await session.until(async () => {
      const [first, ...others] = await session.children();
      assert.deepEqual([first?.name, others], ["helper", []]);
      return stage.session(first.session ?? assert.fail("it has not started"));
    });
    await child.is("working", "done");
    assert.deepEqual(await endsHeardBy(stage, session), { helper: SAID_HELLO });
  });
}
