import { expect, test } from "vitest";
import { isResultRepeated, patchRuns, unfenced } from "./toolText";

const excerpt = (text, bytes = text.length) => ({
  text,
  bytes,
  whole: bytes > text.length ? 1 : null,
});

test.each([
  [excerpt("ok"), excerpt("ok"), true],
  [excerpt("```console\nok\n```"), excerpt("ok\n"), true],
  [excerpt("ok", 9000), excerpt("ok", 9000), true],
  [excerpt("ok", 9000), excerpt("ok", 9001), false],
  [excerpt("```console\nlo", 9015), excerpt("long", 9000), true],
  [excerpt("```console\nlo", 9015), excerpt("long", 90000), false],
  [excerpt(""), excerpt("null"), false],
  [excerpt("\n"), excerpt(""), false],
])("the output %j shows the result %j: %s", (text, result, repeated) => {
  const output = [{ type: "text", text }];
  expect(isResultRepeated({ result, output, printed: null })).toBe(repeated);
  expect(isResultRepeated({ result, output: [], printed: text })).toBe(repeated);
});

test("only a text that is one block of code loses its fence", () => {
  expect(unfenced("````\na\n```\n````\n")).toBe("a\n```");
  const two = "```\na\n```\nand\n```\nb\n```";
  expect(unfenced(two)).toBe(two);
});

test("a patch is runs of one kind of line", () => {
  expect(patchRuns("@@ -1,2 +1,3 @@\n a\n-b\n++c\n+d\n")).toEqual([
    { kind: "hunk", text: "@@ -1,2 +1,3 @@" },
    { kind: "same", text: " a" },
    { kind: "removed", text: "-b" },
    { kind: "added", text: "++c\n+d" },
  ]);
});
