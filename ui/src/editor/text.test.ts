import { ChangeSet, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { editsBetween, indentOf, interleave } from "./text";

test.each([
  ["a\nb\nc\n", "x\na\nc\ny"],
  ["", "a"],
  ["a\n😀", ""],
  ["a", "a\n"],
])("the edits make %j into %j", (before, after) => {
  const changes = ChangeSet.of(editsBetween(before, after), before.length);
  expect(changes.apply(Text.of(before.split("\n"))).toString()).toBe(after);
});

test("a caret between two changes stays on its line", () => {
  const changes = ChangeSet.of(editsBetween("a\nkeep\nb\n", "long\nkeep\nc\n"), 9);
  expect(changes.mapPos("a\nke".length)).toBe("long\nke".length);
});

test("a comparison says whose each line is", () => {
  expect(interleave("same\nold\n", "same\nnew\n")).toEqual([
    { text: "same" },
    { text: "old", only: "theirs" },
    { text: "new", only: "mine" },
  ]);
});

test.each([
  ["a\n\tb", "\t"],
  ["/*\n * a\n */\nb\n    c", "    "],
  ["a", "  "],
])("%j is indented with %j", (text, indent) => {
  expect(indentOf(text)).toBe(indent);
});
