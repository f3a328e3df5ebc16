import { expect, test } from "vitest";
import { nextSlots } from "./slots";

function after(slots, running, open, held) {
  const exists = (tab) => open.includes(tab);
  return nextSlots(slots.split(""), { running: running.split(""), exists, held }).join("");
}

test("a newcomer goes last, and an ended session keeps its tile", () => {
  expect(after("bc", "ac", "abc", false)).toBe("bca");
});

test("under the pointer a closed session leaves a gap, which a newcomer fills", () => {
  expect(after("abc", "bc", "bc", true)).toBe("abc");
  expect(after("abc", "bcde", "bcde", true)).toBe("dbce");
  expect(after("abc", "bc", "bc", false)).toBe("bc");
});
