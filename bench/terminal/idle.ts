// How often silent sessions wake the machine.
import { setTimeout as pause } from "node:timers/promises";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { inSequence, summarise, type Result, type Summary } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { contextSwitchesIn } from "../usage.ts";
import { filler } from "./job.ts";
import { berth, tmux, type Peer } from "./peers.ts";
import { SIZE } from "./pty.ts";

const SWITCHES = { target: 5, aim: 0 };
/** For the work that the last output and the last command left behind. */
const SETTLE_MS = 2000;

async function switchesWhileSilent(sandbox: Sandbox, plan: Plan, peer: Peer): Promise<Summary> {
  await inSequence(plan.sessions, filler(sandbox, peer, SIZE.rows));
  const pids = await peer.pids();
  await pause(SETTLE_MS);
  return summarise(peer.name, [await contextSwitchesIn(plan.idleSeconds * 1000, pids)]);
}

export async function idle(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const theirs = await switchesWhileSilent(sandbox, plan, tmux(sandbox));
  const ours = await switchesWhileSilent(sandbox, plan, berth(sandbox));
  const what = `Context switches, ${plan.sessions} sessions idle for ${plan.idleSeconds} s`;
  return {
    figures: [{ what, summaries: [theirs, ours] }],
    goals: [{ what, value: ours.median, ...SWITCHES }],
  };
}
