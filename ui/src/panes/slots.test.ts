import { expect, test } from "vitest";
import { assignSlots } from "./slots";

test("a tab that stays keeps its slot, and a new one takes the first that is free", () => {
  const first = assignSlots(new Map(), ["a", "b", "c"]);
  expect(assignSlots(first, ["c", "a", "b"])).toBe(first);
  expect(Object.fromEntries(assignSlots(first, ["d", "e", "f", "b"]))).toEqual({
    b: 1,
    d: 0,
    e: 2,
    f: 3,
  });
});
