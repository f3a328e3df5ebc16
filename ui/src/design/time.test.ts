import { expect, test } from "vitest";
import { briefDuration, clockTime } from "./time";

test.each([
  [-5000, "now"],
  [59_999, "now"],
  [60_000, "1m"],
  [3_599_999, "59m"],
  [3_600_000, "1h"],
  [86_400_000 * 3, "3d"],
])("%d ms is %s", (ms, text) => {
  expect(briefDuration(ms)).toBe(text);
});

test("a time names its day unless that is today", () => {
  const at = new Date(2026, 2, 27, 9, 5).getTime();
  expect(clockTime(at, at + 1000)).not.toContain("27");
  expect(clockTime(at, at - 86_400_000)).toContain("27");
});

test("a time that an agent made up does not throw", () => {
  expect(clockTime(2 ** 63)).toBe("an unknown time");
});
