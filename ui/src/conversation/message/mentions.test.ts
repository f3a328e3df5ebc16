import { expect, test } from "vitest";
import { inserted, mentionsOf, triggerAt } from "./mentions";

test.each([
  ["/rev|", { kind: "command", query: "rev", from: 0, to: 4 }],
  ["see (@sr|c now", { kind: "file", query: "sr", from: 5, to: 9 }],
  ['@"a b|', { kind: "file", query: "a b", from: 0, to: 5 }],
  ["@|", { kind: "file", query: "", from: 0, to: 1 }],
  ["/review |", undefined],
  ["/usr/bin|", undefined],
  ["a /b|", undefined],
  ["me@example|", undefined],
  ['@"a b" |', undefined],
])("%j is completed as %j", (marked, trigger) => {
  expect(triggerAt(marked.replace("|", ""), marked.indexOf("|"))).toEqual(trigger);
});

test("a path with a space is quoted", () => {
  expect(mentionsOf(["a.rs", "/b c.png"])).toBe('@a.rs @"/b c.png"');
});

test.each([
  ["see @a now", 4, 6, "see @a.rs |now"],
  ["see", 3, 3, "see @a.rs |"],
  ["(", 1, 1, "(@a.rs |"],
])("a mention stands apart in %j", (text, from, to, marked) => {
  const edited = { text: marked.replace("|", ""), caret: marked.indexOf("|") };
  expect(inserted(text, { from, to }, "@a.rs")).toEqual(edited);
});
