// The memory that full sessions take, and whether it comes back.
import { setTimeout as pause } from "node:timers/promises";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { FULL_HISTORY_LINES } from "../build-log.ts";
import { inSequence, ratio, summarise, type Result, type Summary } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { pssMiB, untilCalm } from "../usage.ts";
import { filler } from "./job.ts";
import { berth, tmux, type Peer } from "./peers.ts";

const OF_TMUX = { target: 0.5, aim: 0.2 };
const TARGET_GROWTH_MIB = 5;
const LINES_PER_CYCLE = 200;
/** For the processes of closed sessions to leave. */
const SETTLE_MS = 2000;

async function footprint(peer: Peer): Promise<Summary> {
  await pause(SETTLE_MS);
  const pids = await peer.pids();
  await untilCalm(pids);
  return summarise(peer.name, [pssMiB(pids)]);
}

async function footprints(sandbox: Sandbox, plan: Plan, peer: Peer) {
  await filler(sandbox, peer, 0)();
  const start = await footprint(peer);

  const jobs = await inSequence(plan.sessions, filler(sandbox, peer, FULL_HISTORY_LINES));
  const full = await footprint(peer);
  for (const job of jobs) await job.stop();

  const open = filler(sandbox, peer, LINES_PER_CYCLE);
  await inSequence(plan.cycles, async () => (await open()).stop());
  return { start, full, end: await footprint(peer) };
}

export async function memory(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const theirs = await footprints(sandbox, plan, tmux(sandbox));
  const ours = await footprints(sandbox, plan, berth(sandbox));
  const full = `PSS, ${plan.sessions} sessions of 10,000 lines`;
  const end = `PSS after ${plan.cycles} open/close cycles`;
  const growth = ours.end.median - ours.start.median;
  return {
    figures: [
      { what: "PSS at the start, MiB", summaries: [theirs.start, ours.start] },
      { what: `${full}, MiB`, summaries: [theirs.full, ours.full] },
      { what: `${end}, MiB`, summaries: [theirs.end, ours.end] },
    ],
    goals: [
      { what: full, ...ratio(ours.full, theirs.full), ...OF_TMUX },
      { what: end, value: growth, unit: "MiB above the start", target: TARGET_GROWTH_MIB },
    ],
  };
}
