import assert from "node:assert/strict";
import { test } from "node:test";

import * as v from "valibot";

import { eventually } from "../harness/waiting.ts";
import { sum, User } from "./user.ts";

const Status = v.object({ core_pid: v.number() });

test("a task's shell outlives its core, and ends at a shutdown", async (context) => {
  const user = new User(context);
  const core = async () =>
    v.parse(Status, JSON.parse(await user.berth("status", "--json"))).core_pid;
  const shell = await user.shellTask("Count");
  await user.enter(shell.id, sum(40, 2));
  await user.shows(shell.id, /^sum42/m);

  const killed = await core();
  process.kill(killed, "SIGKILL");
  await eventually(async () => assert.notEqual(await core(), killed));
  assert.deepEqual(await user.sessions(), [shell]);
  await user.enter(shell.id, sum(40, 3));
  await user.shows(shell.id, /^sum42[^]*^sum43/m);

  await user.berth("shutdown");
  await eventually(() => assert.throws(() => process.kill(shell.pid, 0), { code: "ESRCH" }));
});
