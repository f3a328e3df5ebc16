// A database that cannot be written for a while: the disk is full, or another program has the lock.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

import { findProgram } from "../harness/sandbox.ts";
import { withinDeadline } from "../harness/waiting.ts";
import type { Fault } from "./fault.ts";
import type { Stage } from "./stage.ts";
import { assertTold } from "./telling.ts";

/** More than fit in the room that the database's log has already taken. */
const MOST_CHANGES = 5000;

let lastLimit = 1_000_000;

async function makeChange({ api, user }: Stage): Promise<void> {
  const id = user.firstTask.project;
  await api.call("budget.set", { scope: "project", id, limit_usd: ++lastLimit });
}

/** A database that has room in its own files may take every change, even on a full disk. */
async function changeUntilRefused(stage: Stage): Promise<void> {
  for (let changes = 0; changes < MOST_CHANGES; changes += 1) {
    // What Berth deletes meanwhile is taken too.
    if (changes % 50 === 0) stage.disk.fill();
    await makeChange(stage);
  }
}

export const FULL_DISK: Fault = {
  name: "fill the disk",
  excuses: ["storage", "git", "launch"],
  async strike(moment) {
    moment.stage.builder.excuseFullDisk();
    await changeUntilRefused(moment.stage).catch((error: unknown) => {
      assert.match(String(error), /^[^\n]*(disk is full|no space)/i);
    });
    await assertTold(moment, "storage_failed");
    moment.stage.disk.free();
    return () => makeChange(moment.stage);
  },
};

export const LOCKED_DATABASE: Fault = {
  name: "lock the database",
  excuses: ["storage"],
  async strike(moment) {
    const { sandbox, database } = moment.stage;
    const holder = spawn(findProgram("sqlite3"), ["-bail", database], { env: sandbox.env });
    holder.stdin.write(".timeout 60000\nBEGIN IMMEDIATE;\nSELECT 'locked';\n");
    await withinDeadline("Taking the lock", once(holder.stdout, "data"));
    await assert.rejects(makeChange(moment.stage), /^[^\n]*locked/);
    await assertTold(moment, "storage_failed");
    holder.stdin.end();
    await once(holder, "exit");
    return () => makeChange(moment.stage);
  },
};
