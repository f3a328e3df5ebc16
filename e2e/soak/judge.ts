// Decides from daily samples whether anything grows.
import assert from "node:assert/strict";

import { summarise } from "../../bench/measure.ts";
import { kindOf, MIB, type Sample, type Series, type Values } from "./sample.ts";

export interface Standard {
  /** The first day at whose end retention removes as much as a day adds. */
  steadyFrom: number;
  /** The median of this many days from then on is compared with that of the last as many. */
  daysCompared: number;
  /** From the first steady day to the last, as a share. */
  growth: { webview: number; memory: number; disk: number };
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
  // And one for each agent, which was under way at the last trim.
  "rows/prompts": 1000 + 28,
  "rows/trends": 48 + 120,
  "disk/logs": 8e6,
  "files/logs": 9,
  // Output and journal are written afresh once they have gained 256 and 64 KiB.
  "disk/live sessions": 10e6,
  // What the built-in agent's model is shown, which is no more than its window holds.
  "disk/live history": 128 * 1024,
};
const CEILINGS: Partial<Values> = { ...CAPPED, "memory/core": 40 * MIB };

/** A database grows and shrinks by whole pages. */
const DISK_SLACK = 32 * 1024;

/** The window's calls count while they are under way. Every other count must be equal. */
const TIMERS_SLACK = 2;

/** Over all the steady days. */
function allowance(series: Series, first: number, { growth }: Standard): number {
  if (series === "memory/webview") return first * growth.webview;
  if (kindOf(series) === "memory") return first * growth.memory;
  return kindOf(series) === "disk" ? first * growth.disk + DISK_SLACK : 0;
}

/** The medians of the first and of the last steady days. Takes a value for every day. */
export function endsOf(values: number[], { steadyFrom, daysCompared }: Standard) {
  const steady = values.slice(steadyFrom - 1);
  const median = (days: number[]) => summarise("", days).median;
  return {
    first: median(steady.slice(0, daysCompared)),
    last: median(steady.slice(-daysCompared)),
    /** How far apart they are, as a share of the steady days. They show that much of a leak. */
    apart: (steady.length - daysCompared) / (steady.length - 1),
  };
}

function judgeSeries(series: Series, samples: Sample[], standard: Standard): Verdict {
  const values = samples.map((sample) => sample.values[series] ?? 0);
  const { first, last, apart } = endsOf(values, standard);
  const limit =
    CAPPED[series] ??
    first +
      allowance(series, first, standard) * apart +
      (series === "timers/core" ? TIMERS_SLACK : 0);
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
