// A prompt reaches a real agent once, and only when the agent can take it.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";

import { AGENTS, CLEAR_LINE, SAY, Stage } from "./harness/agent-stage.ts";
import { claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { gemini } from "./harness/gemini.ts";
import { sceneTest } from "./harness/scene.ts";

const DRAFT = "half a thought";
const [UP, DOWN, ENTER] = ["\x1b[A", "\x1b[B", "\r"];

/** After `first`, if there is one, Enter closes the dialog. */
const STARTUP_DIALOGS = [
  { agent: claudeCode, shows: /Trust this/, first: { key: DOWN, shows: /❯ Yes/ } },
  { agent: codex, shows: /Trust this/ },
  { agent: gemini, shows: /Do you trust the files/ },
  {
    agent: claudeCode,
    signOut: (sandbox) => sandbox.amend(".claude.json", { customApiKeyResponses: {} }),
    shows: /use this API key/,
    first: { key: UP, shows: /❯ Yes/ },
  },
  {
    agent: gemini,
    signOut: (sandbox) => sandbox.amend(".gemini/settings.json", { security: {} }),
    shows: /How would you like to authenticate/,
    first: { key: ENTER, shows: /Enter Gemini API Key/ },
  },
];

async function waitsVisibly(session, prompt) {
  const because = await session.until(({ queue_waits_because }) => {
    assert.ok(queue_waits_because);
    return queue_waits_because;
  });
  assert.equal((await session.prompts()).find(({ id }) => id === prompt).state, "queued");
  return because;
}

sceneTest("a_startup_dialog_never_eats_the_prompt", async (scene) => {
  for (const { agent, signOut, shows, first } of STARTUP_DIALOGS) {
    const stage = await Stage.set(scene, agent, [], { trusted: Boolean(signOut) });
    signOut?.(scene.sandbox);
    const { session } = await stage.start(["--prompt", SAY.hello]);
    const second = await session.queue(SAY.goodbye);

    await session.shows(shows);
    await session.is(...(signOut ? ["needs_sign_in"] : ["needs_approval", "has_question"]));
    await session.until(async () => {
      const inbox = JSON.parse(await scene.berth.run("inbox", "--json"));
      assert.deepEqual(
        inbox.map(({ id }) => id),
        [session.id],
      );
    });
    await waitsVisibly(session, second);
    assert.deepEqual(stage.server.conversations, []);

    if (first) await session.pressUntil(first);
    await session.press(ENTER);
    assert.equal((await session.endOf(second)).outcome, "completed");
    assert.equal(stage.server.conversations.length, 2);
    assert.deepEqual(
      [SAY.hello, SAY.goodbye].map((text) => stage.timesInConversation(text)),
      [1, 1],
    );
    await session.stop();
  }
});

sceneTest("a_draft_is_never_typed_over", async (scene) => {
  for (const agent of AGENTS) {
    const stage = await Stage.set(scene, agent);
    const { session } = await stage.start();
    await session.is("idle");
    await session.press(DRAFT);
    await session.shows(new RegExp(DRAFT));

    // Left as it is, this ending would open the agent's menu of files.
    const prompt = await session.queue(`${SAY.hello} to @READ`);
    await session.until(async () => assert.match(await waitsVisibly(session, prompt), /typed/));
    await session.press(" and the rest");
    await session.shows(new RegExp(`${DRAFT} and the rest`));
    assert.deepEqual(stage.server.conversations, []);

    await session.press(CLEAR_LINE);
    assert.equal((await session.endOf(prompt)).outcome, "completed");
    assert.deepEqual(
      [SAY.hello, DRAFT].map((text) => stage.timesInConversation(text)),
      [1, 0],
    );
    await session.stop();
  }
});

sceneTest("a_resumed_prompt_waits_until_the_agent_is_ready", async (scene) => {
  const { sandbox } = scene;
  for (const agent of [claudeCode, codex, gemini]) {
    const stage = await Stage.set(scene, agent);
    // Holds a launch back, and keeps whatever is typed meanwhile.
    const slow = sandbox.script(
      `slow-${agent.name}`,
      `if [ -e ~/hold ]; then
         echo Still starting; stty -icanon min 0 time 1
         while [ -e ~/hold ]; do cat >> ~/too-early; done
       fi
       exec ${agent.name} "$@"`,
    );
    const command = agent === codex ? [slow, "--no-daemon"] : [slow];
    await scene.berth.run("config", "set", `agents.${agent.name}.command`, JSON.stringify(command));
    const { session } = await stage.start(["--prompt", SAY.hello]);
    await session.is("done");
    await session.loseHost();

    const prompt = await session.queue(SAY.goodbye);
    const hold = sandbox.write("hold", "");
    const resumed = await session.resume();
    await resumed.shows(/Still starting/);
    await waitsVisibly(resumed, prompt);
    assert.equal((await resumed.activity()).state, "starting");

    rmSync(hold);
    assert.equal((await resumed.endOf(prompt)).outcome, "completed");
    assert.equal(sandbox.read("too-early"), "");
    assert.deepEqual(
      [SAY.hello, SAY.goodbye].map((text) => stage.timesInConversation(text)),
      [1, 1],
    );
    await resumed.stop();
  }
});
