// Decides from daily samples whether anything grows.
import assert from "node:assert/strict";

import { summarise } from "../../bench/measure.ts";
import { kindOf, MIB, type Sample, type Series } from "./sample.ts";

export interface Standard {
  /** The first day at whose end retention removes as much as a day adds. */
  steadyFrom: number;
  /** The median of this many days from then on is compared with that of the last as many. */
  daysCompared: number;
  /** As a share of the first. */
  memoryGrowth: number;
}

export interface Verdict {
  series: Series;
  first: number;
  last: number;
  /** The most that `last` may be. */
  limit: number;
  /** Of the whole run. */
  peak: number;
  fault: "grew" | "passed its ceiling" | null;
}

/** These fill up to a bound that Berth states, which may take longer than any retention. */
export const CAPPED: Partial<Values> = {
  "rows/incidents": 100,
  "rows/prompts": 1000,
  "rows/trends": 48 + 120,
  "disk/logs": 8e6,
  "files/logs": 9,
};
const CEILINGS: Partial<Values> = { ...CAPPED, "memory/core": 40 * MIB };

/** Files are rewritten when they have doubled, and a database's pages are never quite full. */
const DISK_GROWTH = 0.02;
const DISK_SLACK = 32 * 1024;

type Values = Sample["values"];

function limitOf(series: Series, first: number, { memoryGrowth }: Standard): number {
  if (kindOf(series) === "memory") return first * (1 + memoryGrowth);
  if (kindOf(series) === "disk") return first * (1 + DISK_GROWTH) + DISK_SLACK;
  return first;
}

function judgeSeries(series: Series, samples: Sample[], standard: Standard): Verdict {
  const { steadyFrom, daysCompared } = standard;
  const values = samples.map((sample) => sample.values[series] ?? 0);
  const steady = values.slice(steadyFrom - 1);
  const first = summarise(series, steady.slice(0, daysCompared)).median;
  const last = summarise(series, steady.slice(-daysCompared)).median;
  const limit = CAPPED[series] ?? limitOf(series, first, standard);
  const peak = Math.max(...values);
  const figures = { series, first, last, limit, peak };
  if (peak > (CEILINGS[series] ?? Infinity)) return { ...figures, fault: "passed its ceiling" };
  return { ...figures, fault: last <= limit ? null : "grew" };
}

/** Takes a sample of every day, in order, and gives a verdict on every series that any has. */
export function judge(samples: Sample[], standard: Standard): Verdict[] {
  const needed = standard.steadyFrom - 1 + 2 * standard.daysCompared;
  assert.ok(samples.length >= needed, `${samples.length} days are too few: it takes ${needed}`);
  const names = new Set(samples.flatMap(({ values }) => Object.keys(values) as Series[]));
  return [...names].toSorted().map((series) => judgeSeries(series, samples, standard));
}
