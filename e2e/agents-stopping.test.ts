// What a key in the terminal does not stop by itself, and what a resume must not start again.
import assert from "node:assert/strict";

import { SAY, Stage } from "./harness/agent-stage.ts";
import { claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { withDescendants } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually, gate } from "./harness/waiting.ts";

const PRICES = '[prices."gpt-6.3-astra"]\ninput = 1\noutput = 5\n';

/** The subagent's first answer comes only once the budget is spent. */
async function delegatePastBudget(scene, agent) {
  const { sandbox, berth } = scene;
  sandbox.configure(PRICES);
  const [parent, child, ...rest] = agent.delegation("Get some help", "Look into it");
  const spent = gate();
  child.replies = [{ tool: agent.harmless, after: spent.opened }, { text: "Helped." }];
  parent.replies = [parent.replies[0], { text: "Delegated." }];
  const stage = await Stage.set(scene, agent, [parent, child, ...rest]);
  const { task, session } = await stage.start(["--prompt", "Get some help"]);
  await session.shows(/Delegated/);
  await eventually(() => assert.equal(stage.server.held.length, 1));
  await session.until(({ state, last_turn }) => {
    // Codex ends the turn, and Claude Code keeps it open.
    assert.deepEqual([state, last_turn === null], ["working", agent === claudeCode]);
  });

  await berth.run("budget", "set", "--task", task.id, "0.000001");
  await eventually(() =>
    assert.match(sandbox.read(`.berth/sessions/${session.id}/hold`), /budget/i),
  );
  const calls = () => stage.server.conversations.length;
  const before = calls();
  spent.open();
  return { task, session, newCalls: () => calls() - before };
}

sceneTest("claude: a budget ends a subagent in the background", async (scene) => {
  const { session, newCalls } = await delegatePastBudget(scene, claudeCode);
  await session.until(({ last_turn }) =>
    assert.deepEqual([last_turn?.outcome, last_turn?.by], ["over_budget", "budget"]),
  );
  assert.equal(newCalls(), 0);
});

sceneTest("codex: a budget holds a subagent back until it is raised", async (scene) => {
  const { task, session, newCalls } = await delegatePastBudget(scene, codex);
  const { pid } = await session.record();
  const isHook = (each) =>
    scene.sandbox.run("/bin/ps", ["-o", "etimes=,args=", "-p", `${each}`]).then(
      (line) => /^\s*[1-9]\d* .*berth hook codex/.test(line),
      () => false,
    );
  await eventually(async () =>
    assert.ok((await Promise.all(withDescendants(pid).map(isHook))).includes(true)),
  );
  assert.equal(newCalls(), 0);
  await scene.berth.run("budget", "set", "--task", task.id, "none");
  await eventually(() => assert.equal(newCalls(), 1));
  await session.is("done");
});

sceneTest(
  "claude: an interrupt works in vim mode, and a resume repeats no prompt",
  async (scene) => {
    const stage = await Stage.set(scene, claudeCode);
    for (const file of [".claude.json", ".claude/settings.json"])
      scene.sandbox.amend(file, { editorMode: "vim" });
    const { session } = await stage.start([], [SAY.hello]);
    await session.is("done");
    const resumed = await session.resume();
    const prompt = await resumed.queue(SAY.ramble);
    await stage.untilRambling(resumed);
    assert.equal(stage.timesInConversation(SAY.hello), 1);
    await scene.berth.run("interrupt", resumed.id);
    assert.equal((await resumed.endOf(prompt)).outcome, "interrupted");
  },
);
