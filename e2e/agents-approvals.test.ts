// When a real agent does and does not need the user.
import assert from "node:assert/strict";

import {
  CLEAR_LINE,
  countedCommand,
  recordNotifications,
  SAY,
  Stage,
} from "./harness/agent-stage.ts";
import { bash, claudeCode } from "./harness/claude-code.ts";
import { codex } from "./harness/codex.ts";
import { opencode } from "./harness/opencode.ts";
import { isRunning } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";

const ALLOW = JSON.stringify({
  hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
});

function requestFor(session, mark) {
  return session.until(({ state, request }) => {
    assert.equal(state, "needs_approval");
    assert.match(request?.action ?? "", new RegExp(`echo ${mark} `));
    return request.id;
  });
}

sceneTest("two_approvals_run_the_command_once", async (scene) => {
  const approve = (request) => scene.berth.run("approve", request);
  for (const agent of [claudeCode, codex, opencode]) {
    const commands = ["one", "two", "three"].map((mark) => countedCommand(agent, mark));
    const replies = [...commands, { text: "No more." }];
    const stage = await Stage.set(scene, agent, [{ prompt: "Run three", replies }]);
    const { session } = await stage.start();
    const prompt = await session.queue("Run three");

    const first = await requestFor(session, "one");
    const answers = await Promise.allSettled([first, first, first].map(approve));
    const losers = answers.filter(({ status }) => status === "rejected");
    assert.equal(losers.length, 2);
    for (const { reason } of losers) assert.match(reason.stderr, /answered/);

    const second = await requestFor(session, "two");
    await assert.rejects(approve(first), /answered/);
    assert.deepEqual(stage.commandsRun(), ["one"]);
    // Codex opens its own dialog only once somebody turns to its terminal.
    if (agent === codex) await session.press(CLEAR_LINE);
    await session.answerInTerminal("approve");

    const third = await requestFor(session, "three");
    await assert.rejects(approve(second), /answered/);
    await scene.berth.run("deny", third);
    await session.endOf(prompt);
    assert.deepEqual(stage.commandsRun(), ["one", "two"]);
    await session.stop();
  }
});

sceneTest("self_approved_requests_raise_no_alert", async (scene) => {
  const notifications = recordNotifications(scene, { whenDone: false });
  const allowsSome = `case "$(cat)" in *allowed*) echo '${ALLOW}';; esac`;
  const hook = scene.sandbox.script("allow-some", allowsSome);
  for (const agent of [claudeCode, codex]) {
    const replies = [{ tool: agent.harmless }, countedCommand(agent, "allowed"), { text: "Easy." }];
    const stage = await Stage.set(scene, agent, [{ prompt: "Help yourself", replies }]);
    agent.addOwnHook(scene.sandbox, hook, "PermissionRequest");
    const { session } = await stage.start();
    await session.completes("Help yourself");
    assert.deepEqual(stage.commandsRun(), ["allowed"]);
    assert.equal(notifications(session), 0);

    const prompt = await session.queue(SAY.run);
    await session.is("needs_approval");
    await session.until(() => assert.notEqual(notifications(session), 0));
    await session.answer("approve");
    await session.endOf(prompt);
    await session.stop();
    assert.equal(notifications(session), 1);
  }
});

sceneTest("a_background_server_does_not_mean_working", async (scene) => {
  const notifications = recordNotifications(scene);
  const serve = { tool: bash("sleep 86400", { run_in_background: true }) };
  const stage = await Stage.set(scene, claudeCode, [
    { prompt: "Start the server", replies: [serve, { text: "It is up." }] },
  ]);
  const { session } = await stage.start();
  await session.completes("Start the server");
  // By now Claude Code has reported that it is working, on account of that shell.
  await session.shows(/1 shell still running/);
  await session.until(() => assert.equal(notifications(session), 1));

  const { activity, background } = await session.why();
  assert.equal(activity.state, "done");
  const server = background.find(({ command }) => command.includes("sleep 86400"));
  assert.ok(server, JSON.stringify(background));

  await session.completes(SAY.hello);
  await session.is("done");
  await session.until(() => assert.equal(notifications(session), 2));
  assert.ok(isRunning(server.pid));
});
