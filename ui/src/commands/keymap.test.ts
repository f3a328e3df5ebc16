import { expect, test } from "vitest";
import { appKey } from "./command";
import { buildKeymap } from "./keymap";

const COMMANDS = new Map([
  ["task.new", { keys: appKey("N") }],
  ["task.close", { keys: appKey("X") }],
]);

function build(chosen) {
  const { owners, problems } = buildKeymap(COMMANDS, chosen, false);
  return { keys: Object.fromEntries(owners), problems: problems.map(({ message }) => message) };
}

test("chosen shortcuts replace the defaults, and an empty list unbinds", () => {
  expect(build({ "task.new": ["f5", "F5", "mod+n"], "task.close": [] })).toEqual({
    keys: { F5: "task.new", "Ctrl+N": "task.new" },
    problems: [],
  });
});

test("a chosen shortcut wins over another command's default, and that is said", () => {
  const { keys, problems } = build({ "task.close": ["ctrl+shift+n"] });
  expect(keys).toEqual({ "Ctrl+Shift+N": "task.close" });
  expect(problems).toEqual([expect.stringContaining("both `task.close` and `task.new`")]);
});

test("swapping two shortcuts is no clash", () => {
  const swapped = { "task.new": ["Ctrl+Shift+X"], "task.close": ["Ctrl+Shift+N"] };
  expect(build(swapped).problems).toEqual([]);
});

test("a mistake costs only itself", () => {
  const { keys, problems } = build({ "task.nwe": ["Ctrl+Shift+X"], "task.new": ["Crtl+N", "F5"] });
  expect(keys).toEqual({ F5: "task.new", "Ctrl+Shift+X": "task.close" });
  expect(problems).toEqual([
    expect.stringContaining("no command `task.nwe`"),
    expect.stringContaining("“Crtl+N”"),
  ]);
});

test("a command whose only shortcut is unreadable keeps its default", () => {
  expect(build({ "task.new": ["Crtl+N"] }).keys["Ctrl+Shift+N"]).toBe("task.new");
});
