import { expect, test } from "vitest";
import { commandFor, shortcutLabel } from "./shortcuts";
import { COMMANDS } from "./table";

const press = (key, code, ...held) => ({
  key,
  code,
  ctrlKey: held.includes("ctrl"),
  shiftKey: held.includes("shift"),
  altKey: held.includes("alt"),
  metaKey: held.includes("meta"),
});

test("no two commands share a key", () => {
  const keys = Object.values(COMMANDS).map(({ key }) => key);
  expect(new Set(keys).size).toBe(keys.length);
});

test("Ctrl+Shift on Linux and Windows, Cmd on macOS", () => {
  expect(commandFor(press("N", "KeyN", "ctrl", "shift"), false)).toBe("task.new");
  expect(commandFor(press("}", "BracketRight", "ctrl", "shift"), false)).toBe("go.nextTab");
  expect(commandFor(press("n", "KeyN", "meta"), true)).toBe("task.new");
  expect(commandFor(press("N", "KeyN", "ctrl", "shift"), true)).toBeUndefined();
  expect(shortcutLabel("task.new", false)).toBe("Ctrl+Shift+N");
  expect(shortcutLabel("task.new", true)).toBe("⌘N");
});

test.each([
  press("c", "KeyC", "ctrl"),
  press("w", "KeyW", "ctrl"),
  press("n", "KeyN", "alt"),
  press("Enter", "Enter", "shift"),
  press("_", "Minus", "ctrl", "shift"),
  press("N", "KeyN", "ctrl", "alt", "shift"),
])("$key with terminal modifiers is left to the terminal", (keys) => {
  expect(commandFor(keys, false)).toBeUndefined();
  expect(commandFor(keys, true)).toBeUndefined();
});

test("letters follow a Latin layout, and the key's position on any other", () => {
  expect(commandFor(press("N", "KeyL", "ctrl", "shift"), false)).toBe("task.new");
  expect(commandFor(press("<", "KeyW", "ctrl", "shift"), false)).toBeUndefined();
  expect(commandFor(press("Т", "KeyN", "ctrl", "shift"), false)).toBe("task.new");
});
