import { expect, test } from "vitest";
import { clockTime } from "../design/time";
import { describeLimit, describeTurn, STATES } from "./states";

test("no two states share a shape or a word", () => {
  const all = Object.values(STATES);
  expect(new Set(all.map(({ tone }) => tone)).size).toBe(all.length);
  expect(new Set(all.map(({ word }) => word)).size).toBe(all.length);
});

test.each([
  [{ state: "working", resets_at: 1e12 }, undefined],
  [{}, "No reset time was given"],
  [{ resets_at: 1e12 }, `Resets at ${clockTime(1e12)}`],
  [{ resets_at: 1e12, continues_at: 2e12 }, `Goes on by itself at ${clockTime(2e12)}`],
])("the limit of %j", (activity, text) => {
  const limited = { state: "rate_limited", resets_at: null, continues_at: null };
  expect(describeLimit({ ...limited, ...activity })).toBe(text);
});

test.each([
  ["completed", null, "Completed"],
  ["interrupted", "user", "Interrupted by you"],
  ["over_budget", "budget", "Stopped by a budget"],
  ["refused", "provider", "Refused by the model"],
  ["failed", "provider", "Failed because of the model's provider"],
  ["failed", null, "Failed"],
])("a turn that is %s by %s", (outcome, by, text) => {
  expect(describeTurn({ outcome, by })).toBe(text);
});
