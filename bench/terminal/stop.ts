// How many of a session's children outlive it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

import { isRunning } from "../../e2e/harness/processes.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import { summarise, type Result, type Summary } from "../measure.ts";
import { Job } from "./job.ts";
import { berth, tmux, type Peer } from "./peers.ts";

const WAYS_TO_START = [
  "child",
  `${findProgram("nohup")} child > /dev/null`,
  `${findProgram("setsid")} child`,
  "(trap '' HUP TERM; child)",
];
/** A stop may return before its signals have had their effect. */
const GRACE_MS = 2000;

async function survivors(sandbox: Sandbox, peer: Peer): Promise<Summary> {
  const list = sandbox.write("children", "");
  sandbox.script("child", `echo $$ >> '${list}'; exec sleep 86400`);
  const job = await Job.start(sandbox, peer, WAYS_TO_START.map((way) => `${way} &`).join("\n"));
  const children = await eventually(() => {
    const pids = readFileSync(list, "utf8").split("\n").map(Number).filter(isRunning);
    assert.equal(pids.length, WAYS_TO_START.length, "not every child has started");
    return pids;
  });
  await job.stop();
  await pause(GRACE_MS);
  return summarise(peer.name, [children.filter(isRunning).length]);
}

export async function stop(sandbox: Sandbox): Promise<Result> {
  const theirs = await survivors(sandbox, tmux(sandbox));
  const ours = await survivors(sandbox, berth(sandbox));
  const what = `Children that escape a stop, of ${WAYS_TO_START.length}`;
  return {
    figures: [{ what, summaries: [theirs, ours] }],
    goals: [{ what, value: ours.median, target: 0 }],
  };
}
