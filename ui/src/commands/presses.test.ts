import { expect, test } from "vitest";
import { readPress } from "./presses";
import { shortcutText } from "./shortcuts";

function read(key, code, held, { mac = false, ...extra } = {}) {
  const press = {
    key,
    code,
    ctrlKey: held.includes("ctrl"),
    shiftKey: held.includes("shift"),
    altKey: held.includes("alt"),
    metaKey: held.includes("cmd"),
    getModifierState: (name) => held.includes(name),
    ...extra,
  };
  return readPress(press, mac).map((shortcut) => shortcutText(shortcut, mac));
}

test.each([
  ["US", "N", "KeyN", "ctrl shift", "Ctrl+Shift+N"],
  ["Caps Lock", "n", "KeyN", "ctrl shift", "Ctrl+Shift+N"],
  ["US", "}", "BracketRight", "ctrl shift", "Ctrl+Shift+]"],
  ["US", "!", "Digit1", "ctrl alt shift", "Ctrl+Alt+Shift+1"],
  ["US", " ", "Space", "ctrl", "Ctrl+Space"],
  ["US", "ArrowUp", "ArrowUp", "alt", "Alt+Up"],
  ["GTK", "Unidentified", "Tab", "ctrl shift", "Ctrl+Shift+Tab"],
  ["keypad", "+", "NumpadAdd", "ctrl", "Ctrl+Plus"],
  ["Dvorak", "N", "KeyL", "ctrl shift", "Ctrl+Shift+N"],
  ["Dvorak", "}", "Equal", "ctrl shift", "Ctrl+Shift+]"],
  ["AZERTY", "A", "KeyQ", "ctrl shift", "Ctrl+Shift+A"],
  ["AZERTY", ",", "KeyM", "ctrl", "Ctrl+,"],
  ["AZERTY", "à", "Digit0", "ctrl", "Ctrl+0"],
  ["AZERTY", "Dead", "BracketLeft", "ctrl shift", "Ctrl+Shift+["],
  ["German", "+", "BracketRight", "ctrl", "Ctrl+Plus"],
  ["Russian", "Т", "KeyN", "ctrl shift", "Ctrl+Shift+N"],
  ["Russian", "б", "Comma", "ctrl", "Ctrl+,"],
])("%s: %j at %s with %s is first of all %s", (_, key, code, held, shortcut) => {
  expect(read(key, code, held)[0]).toBe(shortcut);
});

test.each([
  ["US", "+", "Equal", "ctrl shift", "Ctrl+Plus"],
  ["German", "/", "Digit7", "ctrl shift", "Ctrl+/"],
  ["German", "=", "Digit0", "ctrl shift", "Ctrl+="],
  ["German", "*", "BracketRight", "ctrl shift", "Ctrl+Shift+]"],
  ["German", "ö", "Semicolon", "ctrl", "Ctrl+Ö"],
  ["AZERTY", "&", "Digit1", "ctrl", "Ctrl+1"],
])("%s: %j at %s with %s can also be %s", (_, key, code, held, shortcut) => {
  expect(read(key, code, held)).toContain(shortcut);
});

test.each([
  ["US", "C", "KeyC", "ctrl shift", "Ctrl+C"],
  ["US", "_", "Minus", "ctrl shift", "Ctrl+-"],
  ["Dvorak", "<", "KeyW", "ctrl shift", "Ctrl+Shift+W"],
  ["Dvorak", "w", "Comma", "ctrl", "Ctrl+,"],
  ["German", "_", "Slash", "ctrl shift", "Ctrl+Shift+/"],
  ["German, where GTK hides AltGr", "]", "Digit9", "ctrl", "Ctrl+9"],
  ["AZERTY", "_", "Digit8", "ctrl", "Ctrl+8"],
])("%s: %j at %s with %s is never %s", (_, key, code, held, shortcut) => {
  expect(read(key, code, held)).not.toContain(shortcut);
});

test("on macOS, the character that Option makes does not hide the key", () => {
  expect(read("∂", "KeyD", "cmd alt", { mac: true })[0]).toBe("Cmd+Alt+D");
  expect(read("Dead", "KeyN", "cmd alt", { mac: true })[0]).toBe("Cmd+Alt+N");
});

test("AltGr, an input method and a modifier alone are no shortcut", () => {
  expect(read("Ń", "KeyN", "ctrl alt shift AltGraph")).toEqual([]);
  expect(read("N", "KeyN", "ctrl shift", { isComposing: true })).toEqual([]);
  expect(read("N", "KeyN", "ctrl shift", { keyCode: 229 })).toEqual([]);
  expect(read("Shift", "ShiftLeft", "ctrl shift")).toEqual([]);
});
