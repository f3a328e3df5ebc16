import { expect, test } from "vitest";
import { indexIn, partWith } from "./match";

const words = { before: "the ", matched: "needle", after: " here" };
const PARTS = {
  0: { text: "a needle elsewhere", next: 5 },
  5: { text: "hay\nthe needle here\n", next: 9 },
};
const read = async (_, from) => PARTS[from];
const prompt = (text) => ({ type: "prompt", text: { text, whole: 7 } });

test("a long text is read only as far as the part with the match", async () => {
  expect(await partWith(words, prompt("a"), read)).toEqual({
    ...PARTS[5],
    whole: 7,
    starts: [0, 5],
  });
  expect(await partWith(words, prompt("the needle here"), read)).toBeNull();
});

test("a match is told from others by as much of its line as is drawn", () => {
  expect(indexIn("needle, the needle here", words)).toBe(12);
  expect(indexIn("a needle", { before: "**", matched: "needle", after: "**" })).toBe(2);
  expect(indexIn("hay", words)).toBe(-1);
});
