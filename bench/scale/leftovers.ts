// The time until the window is usable, in a new home and in one with years of leftovers.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { Cli } from "../../e2e/harness/cli.ts";
import { Clock, DAY_MS } from "../../e2e/harness/clock.ts";
import { query } from "../../e2e/harness/database.ts";
import { Sandbox } from "../../e2e/harness/sandbox.ts";
import { killCore, launchAndQuit, prepareToType } from "../launch.ts";
import { compare, ratio, type Contender, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";

/** Two launches of one home differ by a tenth. */
const OF_A_NEW_HOME = { target: 1.15, aim: 1.05 };

/** Closes one real session, and copies its row and its folder. */
async function addClosedSessions(sandbox: Sandbox, count: number): Promise<void> {
  const berth = new Cli(sandbox);
  const model = await berth.start("--", "sh", "-c", "seq 100; exec cat");
  await berth.shows(model, /^100$/);
  await berth.run("stop", model);
  await killCore(berth);
  const copies = await query<{ id: string }>(
    sandbox,
    join(sandbox.berthHome, "berth.db"),
    `CREATE TEMP TABLE copies AS SELECT sessions.* FROM sessions, generate_series(1, ${count})
       WHERE id = '${model}';
     UPDATE copies SET id = printf('%0*x', length(id), rowid), position = position + rowid;
     INSERT INTO sessions SELECT * FROM copies RETURNING id`,
    "write",
  );
  const folder = (id: string) => join(sandbox.berthHome, "sessions", id);
  for (const { id } of copies) cpSync(folder(model), folder(id), { recursive: true });
}

const WORKTREES = join(".berth", "worktrees", "project");

function addFolders(sandbox: Sandbox, count: number): void {
  for (let index = 0; index < count; index += 1) {
    sandbox.write(join(WORKTREES, `left-${index}`, "src", "notes.txt"), "Not saved anywhere\n");
  }
}

/** Each launch starts the core, a day after the last, so that every job of upkeep is due. */
async function contender(name: string, sandbox: Sandbox): Promise<Contender> {
  const clock = new Clock(sandbox);
  const received = await prepareToType(sandbox);
  const sample = async () => {
    clock.advance(DAY_MS);
    const ms = await launchAndQuit(sandbox, received);
    await killCore(new Cli(sandbox));
    return ms;
  };
  await killCore(new Cli(sandbox));
  return { name, sample };
}

export async function leftovers(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const { leftoverFolders, closedSessions } = plan;
  const old = new Sandbox();
  try {
    const contenders = [await contender("a new home", sandbox), await contender("leftovers", old)];
    await addClosedSessions(old, closedSessions);
    addFolders(old, leftoverFolders);
    const [fresh, littered] = await compare(plan.launches, contenders);
    assert.ok(fresh && littered);
    assert.ok(readdirSync(join(old.home, WORKTREES)).length > leftoverFolders, "folders have gone");
    assert.ok(readdirSync(join(old.berthHome, "sessions")).length > closedSessions, "sessions too");
    const what = `Launch with ${leftoverFolders} leftover folders and ${closedSessions.toLocaleString("en")} closed sessions`;
    return {
      figures: [{ what: "Until a key reaches the program, ms", summaries: [fresh, littered] }],
      goals: [{ what, ...ratio(littered, fresh), ...OF_A_NEW_HOME }],
    };
  } finally {
    await old.dispose();
  }
}
