import { expect, test } from "vitest";
import { rank, recentFirst } from "./rank";

const ITEMS = [
  { id: "new-task", label: "New task" },
  { id: "close-task", label: "Close task" },
  { id: "close-session", label: "Close session" },
  { id: "shell-1", label: "shell", detail: "fix-login" },
  { id: "shell-2", label: "shell", detail: "add-search" },
  { id: "size", label: "Font size", keywords: "terminal.font_size" },
];

const found = (query, recent = []) => rank(ITEMS, query, recent).map(({ id }) => id);

test.each([
  ["nt", "new-task"],
  ["CLOSE SES", "close-session"],
  ["cse tsk", "close-task"],
  ["clsoe task", "close-task"],
  ["task close", "close-task"],
  ["search shell", "shell-2"],
  ["font_size", "size"],
])("%j finds %s first", (query, id) => {
  expect(found(query)[0]).toBe(id);
});

test("what does not match is left out", () => {
  expect(found("shell zebra")).toEqual([]);
});

test("a recent choice wins among equals, but not over a clearly better match", () => {
  expect(found("close")).toEqual(["close-task", "close-session"]);
  expect(found("close", ["close-session"])).toEqual(["close-session", "close-task"]);
  expect(found("se", ["close-task"])[0]).not.toBe("close-task");
});

test("with no query, recent choices that still apply move to the top", () => {
  const listed = recentFirst(ITEMS, ["size", "gone", "close-task"]);
  expect(listed.filter(({ section }) => section === "Recent")).toEqual(listed.slice(0, 2));
  expect(listed.map(({ id }) => id).slice(0, 4)).toEqual([
    "size",
    "close-task",
    "new-task",
    "close-session",
  ]);
});
