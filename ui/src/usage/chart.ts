// The chart's geometry. A day is one unit wide, and the plot is 100 units high.

import type { Period, Usage, UsageReport } from "../api/generated";
import { count } from "../design/wording";
import { addDays, daysFrom, lastDayOfMonth, longDay, monthOf, shortDay } from "./days";
import { costText, exactDollars } from "./money";
import { totalTokens } from "./tokens";

export const HEIGHT = 100;
/** Keeps a cheap day from looking like an empty one. */
const LOWEST_BAR = 1.5;
const MOST_TICKS = 7;
/** With more days than this, months are named and bars touch. */
const LONG = 62;

export interface Bar {
  day: string;
  usage: Usage | undefined;
}

export interface Chart {
  /** Every day up to today. */
  bars: Bar[];
  /** Also the rest of the week or month, so that bars keep their width as it fills. */
  slots: number;
  /** The dollars at the top of the plot. */
  top: number;
  ticks: { index: number; label: string }[];
}

export function chartOf({ since, until, by_day }: UsageReport, period: Period): Chart {
  const first = since ?? until;
  const last = { today: until, week: addDays(first, 6), month: lastDayOfMonth(until), year: until };
  const days = daysFrom(first, last[period] > until ? last[period] : until);
  const bars = days.filter((day) => day <= until).map((day) => ({ day, usage: by_day[day] }));
  const dearest = Math.max(...bars.map(({ usage }) => usage?.cost_usd ?? 0));
  return { bars, slots: days.length, top: roundUp(dearest), ticks: ticksOf(days) };
}

/** To a round amount whose half is a whole number of cents. */
export function roundUp(usd: number): number {
  if (usd === 0) return 1;
  const cents = Math.max(usd * 100, 2);
  const unit = 10 ** Math.floor(Math.log10(cents));
  const tops = [10, 12, 16, 20, 30, 40, 50, 60, 80].map((tenths) => (tenths * unit) / 10);
  return (tops.find((top) => top >= cents && top % 2 === 0) ?? 10 * unit) / 100;
}

function ticksOf(days: string[]): Chart["ticks"] {
  const long = days.length > LONG;
  const every = Math.ceil(days.length / MOST_TICKS);
  return days.flatMap((day, index) => {
    if (long) return day.endsWith("-15") ? [{ index, label: monthOf(day) }] : [];
    return index % every === 0 ? [{ index, label: shortDay(day) }] : [];
  });
}

export function barPath({ slots, top }: Chart, index: number, usd: number): string {
  const height = Math.max((usd / top) * HEIGHT, LOWEST_BAR).toFixed(2);
  // Gaps thinner than a pixel would only shimmer.
  const width = slots > LONG ? 1 : Math.min(0.7, slots / 20);
  return `M${(index + (1 - width) / 2).toFixed(2)} ${HEIGHT}v-${height}h${width}V${HEIGHT}z`;
}

/** One path for all days, so that a year costs no more elements than a week. */
export function pricedPath(chart: Chart): string {
  return chart.bars
    .map(({ usage }, index) => (usage?.cost_usd ? barPath(chart, index, usage.cost_usd) : ""))
    .join("");
}

/** A mark at the foot of each day that had unpriced calls. */
export function unpricedPath(chart: Chart): string {
  return chart.bars
    .map(({ usage }, index) => (usage?.unpriced_calls ? barPath(chart, index, chart.top / 40) : ""))
    .join("");
}

export function describeBar({ day, usage }: Bar): string[] {
  if (!usage) return [longDay(day), "No usage"];
  const unpriced =
    usage.cost_usd && usage.unpriced_calls ? ` (${usage.unpriced_calls} unpriced)` : "";
  return [
    longDay(day),
    costText(usage, exactDollars),
    count(usage.calls, "call") + unpriced,
    count(totalTokens(usage), "token"),
  ];
}

/** Where a key takes the chosen day, or nothing if it is not one of the chart's keys. */
export function stepped(index: number, key: string, length: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -7,
    PageUp: 7,
    Home: -length,
    End: length,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.min(Math.max(index + step, 0), length - 1);
}
