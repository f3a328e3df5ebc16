// Berth's agent beside Claude Code and Codex, on one scripted task.
import assert from "node:assert/strict";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { ratio, summarise, takeTurns, type Goal, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { sum } from "../usage.ts";
import { attempt, type Attempt } from "./attempt.ts";
import { BERTH, CLAUDE_CODE, CODEX, type Runner } from "./contenders.ts";
import { prefixShares } from "./prefix.ts";

const LEAST_PREFIX = 90;

interface Measure {
  what: string;
  unit: string;
  of: (attempt: Attempt) => number;
  /** The most that Berth's may be, as a multiple of each peer's. */
  target?: number;
}

const sizes = ({ bodies }: Attempt) => bodies.map(({ length }) => length / 1000);
const shares = ({ bodies }: Attempt) => prefixShares(bodies).map(({ ofItself }) => ofItself);
const leastShare = (run: Attempt) => Math.min(...shares(run));

const MEASURES: Measure[] = [
  { what: "All requests", unit: "kB", of: (run) => sum(sizes(run)), target: 0.25 },
  { what: "The first request", unit: "kB", of: (run) => sizes(run).at(0) ?? NaN },
  { what: "The last request", unit: "kB", of: (run) => sizes(run).at(-1) ?? NaN },
  { what: "Start-up", unit: "ms", of: ({ startMs }) => startMs, target: 1 },
  { what: "CPU, with its commands", unit: "ms", of: ({ cpuMs }) => cpuMs, target: 1 },
  { what: "Peak memory", unit: "MB", of: ({ memoryMB }) => memoryMB, target: 1 },
  { what: "Unchanged prefix, least", unit: "%", of: leastShare },
  { what: "Unchanged prefix, median", unit: "%", of: (run) => summarise("", shares(run)).median },
  {
    what: `Requests with a prefix under ${LEAST_PREFIX}%`,
    unit: "of 30",
    of: (run) => shares(run).filter((share) => share < LEAST_PREFIX).length,
  },
  {
    what: "What the next request repeats, least",
    unit: "%",
    of: ({ bodies }) => Math.min(...prefixShares(bodies).map(({ ofPrevious }) => ofPrevious)),
  },
];

function contender(runner: Runner) {
  return { name: runner.name, sample: () => attempt(runner) };
}

/** A goal is an upper limit, so this one is on the rest of a request. */
function prefixGoal(runs: Attempt[]): Goal {
  const value = 100 - Math.min(...runs.map(leastShare));
  const what = "A request beyond its unchanged prefix, most";
  return { what, value, unit: "%", target: 100 - LEAST_PREFIX };
}

export async function builtinAgent(_: Sandbox, plan: Plan): Promise<Result> {
  const [claude, codex, berth] = await takeTurns(plan.agentTasks, [
    contender(CLAUDE_CODE),
    contender(CODEX),
    contender(BERTH),
  ]);
  const trees = new Set([...claude, ...codex, ...berth].map(({ tree }) => tree));
  assert.equal(trees.size, 1, "the agents left different files");

  const rows = MEASURES.map(({ of, ...measure }) => ({
    ...measure,
    peers: [summarise(CLAUDE_CODE.name, claude.map(of)), summarise(CODEX.name, codex.map(of))],
    ours: summarise(BERTH.name, berth.map(of)),
  }));
  const goals = rows.flatMap(({ what, target, peers, ours }) =>
    target === undefined ? [] : peers.map((peer) => ({ what, ...ratio(ours, peer), target })),
  );
  return {
    figures: rows.map(({ what, unit, peers, ours }) => ({
      what: `${what}, ${unit}`,
      summaries: [...peers, ours],
    })),
    goals: [...goals, prefixGoal(berth)],
  };
}
