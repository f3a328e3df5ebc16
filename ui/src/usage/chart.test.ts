import { expect, test } from "vitest";
import { chartOf, describeBar, pricedPath, roundUp, stepped, unpricedPath } from "./chart";

const usage = (cost_usd, unpriced_calls = 0) => ({
  input: 1000,
  cache_read: 200,
  cache_write: 30,
  output: 4,
  calls: 3,
  cost_usd,
  unpriced_calls,
});

test.each([
  ["week", "2028-02-07", "2028-02-09", 3, 7],
  ["month", "2028-02-01", "2028-02-09", 9, 29],
  ["month", "2026-12-01", "2026-12-31", 31, 31],
  ["year", "2027-02-10", "2028-02-09", 365, 365],
])("a %s from %s to %s has %d bars in %d slots", (period, since, until, bars, slots) => {
  const chart = chartOf({ since, until, by_day: {} }, period);
  expect([chart.bars.length, chart.slots, chart.bars.at(-1).day]).toEqual([bars, slots, until]);
});

test.each([
  [0, 1],
  [0.0001, 0.02],
  [0.31, 0.4],
  [4, 4],
  [0.025, 0.04],
  [4.01, 5],
  [11, 12],
  [812, 1000],
])("a dearest day of %d gives a scale up to %d", (usd, top) => {
  expect(roundUp(usd)).toBe(top);
});

test("a cheap day still has a bar, and an unpriced one has a mark instead", () => {
  const by_day = {
    "2026-12-21": usage(100),
    "2026-12-22": usage(0.001),
    "2026-12-24": usage(null, 3),
  };
  const chart = chartOf({ since: "2026-12-21", until: "2026-12-25", by_day }, "week");
  const bars = (path) =>
    [...path.matchAll(/M(\d+)\S* 100v-([\d.]+)/g)].map(([, day, height]) => [+day, +height]);
  expect(bars(pricedPath(chart))).toEqual([
    [0, 100],
    [1, 1.5],
  ]);
  expect(bars(unpricedPath(chart))).toEqual([[3, 2.5]]);
});

test.each([
  [undefined, ["No usage"]],
  [usage(1.234567), ["$1.234567", "3 calls", "1,234 tokens"]],
  [usage(2, 1), ["$2.00+", "3 calls (1 unpriced)", "1,234 tokens"]],
  [usage(null, 3), ["Unpriced", "3 calls", "1,234 tokens"]],
])("a day is read out exactly: %#", (used, facts) => {
  expect(describeBar({ day: "2026-12-25", usage: used })).toEqual(["Fri, Dec 25, 2026", ...facts]);
});

test("keys stay within the days, and leave other keys alone", () => {
  const keys = ["ArrowLeft", "ArrowRight", "PageDown", "Home", "End", "Tab"];
  expect(keys.map((key) => stepped(4, key, 5))).toEqual([3, 4, 0, 0, 4, undefined]);
});
