// Plays a run, and prints what it found. `run.ts` gives it the mount namespace that it needs.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

import { Random } from "../../conformance/programs.ts";
import { findProgram } from "../harness/sandbox.ts";
import { checkEverything } from "./checks/all.ts";
import { checkCostOfTurn } from "./checks/usage.ts";
import { checkClosedTasks } from "./checks/work.ts";
import { EVIDENCE, VERDICT } from "./evidence.ts";
import type { Fault } from "./fault.ts";
import { readOptions } from "./options.ts";
import { EVERY_KIND, schedule } from "./schedule.ts";
import { Stage } from "./stage.ts";
import { assertWindowFollows } from "./telling.ts";
import { Requests } from "./user.ts";

const LATEST_STRIKE_MS = 600;
/** Turns go on for a little while after the user's last request has been answered. */
const LATEST_AFTER_REQUESTS_MS = 100;
/** The window is looked at after the first fault of each kind, and then after one in this many. */
const WATCH_EVERY = 10;

async function begin(stage: Stage, random: Random): Promise<void> {
  await stage.prepare();
  await stage.user.begin(random);
  await stage.talker.begin();
  await stage.builder.begin();
  await stage.outpost.begin(random);
  await stage.openWindow();
  // Until its first checkpoint, the database's file holds next to nothing to damage.
  await stage.api.call("upkeep.run", {});
  await checkEverything(stage);
  await assertWindowFollows(stage);
}

/** The user and the fault draw their own numbers, so that neither's timing changes the other's. */
async function playRound(stage: Stage, fault: Fault, seed: number, isWatched: boolean) {
  const { user, talker, builder, figures } = stage;
  const moment = { stage, random: new Random(seed), isWatched };
  const [windowBefore, began] = [stage.app, performance.now()];
  user.requests = new Requests();
  await fault.prepare?.(moment);
  const [delay, tail] = [LATEST_STRIKE_MS, LATEST_AFTER_REQUESTS_MS].map((latest) =>
    moment.random.between(0, latest),
  );
  const acting = Promise.all([
    user.act(new Random(~seed)),
    talker.speak(new Random(seed + 1)),
    builder.work(new Random(seed + 2)),
  ]);
  const strike = async () => {
    await Promise.race([pause(delay), acting.then(() => pause(tail))]);
    if (user.requests.callsUnderWay > 0) figures.count("faults that struck during a request");
    return fault.strike(moment);
  };
  const [aftermath] = await Promise.all([strike(), acting]);
  await aftermath();
  await checkEverything(stage, fault.excuses);
  if (isWatched || stage.app !== windowBefore) {
    // Whichever comes last is on screen during the next faults.
    const looks = [
      () => assertWindowFollows(stage),
      () => talker.assertShown(),
      () => builder.assertShown(),
      () => stage.outpost.assertShown(),
    ];
    const first = seed % looks.length;
    for (const look of [...looks.slice(first), ...looks.slice(0, first)]) await look();
  }
  figures.count(`fault, ${fault.name}`);
  figures.time(`round, ${fault.name}`, performance.now() - began);
}

/** Nothing is left broken: closed tasks come back, and each project still takes a landing. */
async function finish(stage: Stage, random: Random): Promise<void> {
  const { user, sandbox } = stage;
  user.requests = new Requests();
  await checkClosedTasks(stage);
  for (const anchor of user.anchors) {
    await checkCostOfTurn(stage, anchor.id, async () => {
      await user.prompt(anchor, random);
      await checkEverything(stage);
    });
    await user.land(anchor, "merge");
  }
  await checkEverything(stage);
  for (const folder of stage.repositories) await sandbox.git(folder, "fsck", "--no-dangling");
  const args = ["-readonly", stage.database, "PRAGMA integrity_check"];
  assert.equal(await sandbox.run(findProgram("sqlite3"), args), "ok\n");
}

function report({ figures, user, ledger }: Stage): void {
  const { calls, input } = ledger.spending();
  for (const [deed, count] of user.done) figures.count(`requests done, ${deed}`, count);
  figures.count("ledger, model calls", calls);
  figures.count("ledger, tokens", input);
  figures.count("ledger, edits", ledger.edits.length);
  figures.count("ledger, commits", ledger.commits.length);
  figures.count("tasks", user.tasks.length);
  console.log(figures.lines().join("\n"));
}

const { seed, kills, each, only } = readOptions();
const random = new Random(seed);
const planned = each ? EVERY_KIND : schedule(kills, new Random(~seed));
const faults = planned.filter(({ name }) => only.test(name));
const stage = Stage.mount();
let doing = "setting up";
console.log(`Seed ${seed}: ${faults.length} faults.`);
rmSync(EVIDENCE, { recursive: true, force: true });
try {
  await begin(stage, random);
  for (const [index, fault] of faults.entries()) {
    doing = `fault ${index + 1}, "${fault.name}"`;
    const earlier = faults.slice(0, index).filter((other) => other === fault).length;
    await playRound(stage, fault, random.between(0, 2 ** 31), earlier % WATCH_EVERY === 0);
    if ((index + 1) % 50 === 0) console.log(`${index + 1} passed`);
  }
  doing = "the last checks";
  await finish(stage, random);
  report(stage);
  console.log(`Seed ${seed}: nothing was lost, in ${Math.round(process.uptime())} s.`);
} catch (error) {
  process.exitCode = 1;
  report(stage);
  console.error(`Seed ${seed} failed at ${doing}. The user's requests:`);
  console.error(stage.user.requests.story.join("\n"), "\n", error);
  await stage.saveEvidence(EVIDENCE);
  writeFileSync(VERDICT, `${doing}: ${String(error).replaceAll(/\s+/g, " ")}`);
  console.error(`The database, the logs and the ledger are in ${EVIDENCE}.`);
} finally {
  await stage.dispose();
}
