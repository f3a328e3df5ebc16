// What must hold after every fault.
import assert from "node:assert/strict";

import type { ErrorKind } from "../../../ui/src/api/generated.ts";
import type { Stage } from "../stage.ts";
import { checkAgents, reviveAgents } from "./agents.ts";
import { checkLocks } from "./locks.ts";
import { checkPrompts, checkTurns, untilQuiet } from "./prompts.ts";
import { checkUsage } from "./usage.ts";
import { checkTasks, checkWork } from "./work.ts";

/** A conflict needs no fault: a task with nothing new cannot land. */
function checkRefusals({ user, figures }: Stage, excuses: ErrorKind[]): void {
  for (const { error, message } of user.requests.refusals) {
    assert.ok(error.message && error.remedy, `no cause or no remedy: ${message}`);
    assert.ok(
      [...excuses, "conflict"].includes(error.kind),
      `refused as ${error.kind}: ${message}`,
    );
    figures.count(`calls refused or cut, ${error.kind}`);
  }
}

export async function checkEverything(stage: Stage, excuses: ErrorKind[] = []): Promise<void> {
  const { user } = stage;
  checkRefusals(stage, excuses);
  await checkTasks(stage);
  await stage.talker.check();
  await stage.builder.check();
  await checkAgents(stage);
  await reviveAgents(stage);
  await untilQuiet(stage);
  await checkPrompts(stage);
  await untilQuiet(stage);
  await checkLocks(stage);
  await checkWork(stage);
  const open = user.tasks.filter(({ state }) => state === "open").map(({ id }) => id);
  await checkTurns(stage, open);
  await checkUsage(stage, [...open, ...user.requests.closed]);
  await stage.outpost.check();
  for (const { id, state } of user.tasks)
    user.expected.set(id, state === "open" ? state : "closed");
  await stage.api.call("incident.see", {});
}
