import { expect, test } from "vitest";
import { shownPath } from "../../files/paths";
import { changedWords, cut } from "./pieces";

const words = (line, other, isOld) =>
  changedWords(line, [other].flat(), isOld).map(({ from, to }) => line.slice(from, to));

test("only the words that differ are marked, and none in a line that was rewritten", () => {
  const [old, now] = ["const total = price * count;", "const total = net price * amount;"];
  expect(words(old, now, true)).toEqual(["count"]);
  expect(words(now, old, false).map((word) => word.trim())).toEqual(["net", "amount"]);
  expect(words("  return a;", "\treturn a;", true)).toEqual(["  "]);
  expect(words("return total;", "throw new Error(reason)", true)).toEqual([]);
  expect(words(old, ["// A new comment above it.", now], true)).toEqual(["count"]);
});

test("layers overlap, and a character that would reorder the line is spelt out", () => {
  const layers = [[{ from: 0, to: 4, name: "a" }], [{ from: 2, to: 99, name: "b" }]];
  expect(cut("abcd\u202ee", layers)).toEqual([
    { text: "ab", name: "a" },
    { text: "cd", name: "a b" },
    { text: "\\u{202e}", name: "b unseen" },
    { text: "e", name: "b" },
  ]);
});

test("a path is shown on one line, with its raw bytes", () => {
  expect(shownPath("a\nb\uf7ff\u202e.txt")).toBe("a\\nb\\xff\\u{202e}.txt");
});
