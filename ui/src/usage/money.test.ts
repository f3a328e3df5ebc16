import { expect, test } from "vitest";
import { costText, exactDollars } from "./money";
import { cacheHitRate } from "./tokens";

test.each([
  [0, 0, "$0.00"],
  [0.0001, 0, "<$0.01"],
  [1234.567, 0, "$1,234.57"],
  [4.12, 3, "$4.12+"],
  [0.0001, 3, "$0.0001+"],
  [null, 3, "Unpriced"],
  [0, 3, "Unpriced"],
])("%j dollars and %d unpriced calls read %s", (cost_usd, unpriced_calls, text) => {
  expect(costText({ cost_usd, unpriced_calls })).toBe(text);
});

test("an exact cost keeps its millionths", () => {
  expect(costText({ cost_usd: 0.014647, unpriced_calls: 0 }, exactDollars)).toBe("$0.014647");
});

test.each([
  [{ input: 10, cache_read: 70, cache_write: 20, output: 900 }, "70%"],
  [{ input: 1, cache_read: 9999, cache_write: 0, output: 0 }, "99%"],
  [{ input: 0, cache_read: 0, cache_write: 0, output: 5 }, "–"],
])("the cache hit rate of %j is %s", (usage, rate) => {
  expect(cacheHitRate(usage)).toBe(rate);
});
