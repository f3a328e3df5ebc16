// Damage to the database's file, under a core that runs and under one that has been killed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from "node:fs";
import { truncateSync, writeSync } from "node:fs";

import type { Random } from "../../conformance/programs.ts";
import { eventually } from "../harness/waiting.ts";
import type { Fault, Moment } from "./fault.ts";
import { killCore } from "./kills.ts";
import type { Stage } from "./stage.ts";
import { assertTold, findNews } from "./telling.ts";

const PAGE = 4096;
const HEADER = 100;

/** Returns whether the damage is still there. A newer copy of a page, from the log, can undo it. */
type Harm = (file: string, random: Random) => () => boolean;

function overwrite(file: string, length: number, places: number[]): () => boolean {
  const [mark, descriptor] = [randomUUID(), openSync(file, "r+")];
  for (const place of places) writeSync(descriptor, Buffer.alloc(length, mark), 0, length, place);
  closeSync(descriptor);
  return () => !existsSync(file) || readFileSync(file).includes(mark);
}

const HARMS: Record<string, Harm> = {
  "overwrite the database's header": (file) => {
    // The log nearly always has a newer copy of the first page, until it is emptied.
    execFileSync("sqlite3", [file, ".timeout 5000", "PRAGMA wal_checkpoint(TRUNCATE)"]);
    return overwrite(file, HEADER, [0]);
  },
  "overwrite pages of the database": (file, random) => {
    const place = () => random.between(1, statSync(file).size / PAGE - 1) * PAGE;
    return overwrite(file, PAGE, Array.from({ length: random.between(2, 6) }, place));
  },
  "truncate the database": (file, random) => {
    truncateSync(file, random.pick([0, random.between(1, 10 * PAGE)]));
    return () => true;
  },
  "delete the database": (file, random) => {
    const endings = random.pick([[""], ["", "-wal", "-shm"]]);
    for (const ending of endings) rmSync(file + ending, { force: true });
    return () => true;
  },
};

/** A core answers from the pages that it holds, so it may not meet damage before its daily job. */
async function isNoticed(stage: Stage): Promise<boolean> {
  const isTold = async () => Boolean(await findNews(stage, "database_restored"));
  return eventually(async () => {
    if (await isTold()) return true;
    const [run] = await stage.api.call("upkeep.run", { job: "database" });
    assert.deepEqual(run?.failures, []);
    return isTold();
  });
}

async function assertRebuilt(moment: Moment, isStillThere: () => boolean): Promise<void> {
  const { stage } = moment;
  if (await isNoticed(stage)) {
    stage.figures.count("damaged databases, rebuilt");
    return assertTold(moment, "database_restored");
  }
  assert.ok(!isStillThere(), "the database is damaged, and its job has not noticed");
  stage.figures.count("damaged databases, made whole by a checkpoint");
}

function corruption(name: string, harm: Harm, isRunning: boolean): Fault {
  return {
    name: `${name} under a ${isRunning ? "running" : "killed"} core`,
    excuses: ["storage", "disconnected"],
    async strike(moment) {
      const { stage, random } = moment;
      // Or the window would start a core before the harm is done.
      if (!isRunning) process.kill(stage.app.pid, "SIGSTOP");
      if (!isRunning) await killCore(stage, true);
      const isStillThere = harm(stage.database, random);
      process.kill(stage.app.pid, "SIGCONT");
      return async () => {
        if (!isRunning) await stage.startCore();
        await assertRebuilt(moment, isStillThere);
      };
    },
  };
}

export const CORRUPTIONS = Object.entries(HARMS).flatMap(([name, harm]) =>
  [true, false].map((isRunning) => corruption(name, harm, isRunning)),
);
