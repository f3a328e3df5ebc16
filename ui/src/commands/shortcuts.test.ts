import { expect, test } from "vitest";
import { parseShortcut, shortcutLabel, shortcutText } from "./shortcuts";
import { isTerminalKey } from "./terminalKeys";

const rewritten = (text, mac = false) => shortcutText(parseShortcut(text, mac), mac);

test.each([
  ["Ctrl+Shift+N", "Ctrl+Shift+N"],
  ["  shift + CTRL + n ", "Ctrl+Shift+N"],
  ["control-shift-n", "Ctrl+Shift+N"],
  ["ctrl shift n", "Ctrl+Shift+N"],
  ["Option+Return", "Alt+Enter"],
  ["Ctrl+Plus", "Ctrl+Plus"],
  ["Ctrl++", "Ctrl+Plus"],
  ["ctrl + +", "Ctrl+Plus"],
  ["Ctrl+-", "Ctrl+-"],
  ["Ctrl--", "Ctrl+-"],
  ["Ctrl -", "Ctrl+-"],
  ["ctrl+minus", "Ctrl+-"],
  ["shift+page up", "Shift+PageUp"],
  ["Ctrl+ArrowLeft", "Ctrl+Left"],
  ["ctrl+space", "Ctrl+Space"],
  ["f12", "F12"],
  ["Ctrl+ö", "Ctrl+Ö"],
  ["Ctrl+ß", "Ctrl+ß"],
  ["⇧⌘P", "Super+Shift+P"],
])("%j is %s, which reads back as itself", (text, written) => {
  expect(rewritten(text)).toBe(written);
  expect(rewritten(written)).toBe(written);
});

test("Mod is Cmd on macOS and Ctrl elsewhere", () => {
  expect(rewritten("Mod+K", true)).toBe("Cmd+K");
  expect(rewritten("Mod+K", false)).toBe("Ctrl+K");
});

test.each([
  [" ", "it names no key"],
  ["Ctrl", "it names no key"],
  ["Ctrl+", "it names no key"],
  ["Ctrl+Shift", "it names no key"],
  ["Crtl+N", "`Crtl` is not Ctrl, Alt, Shift, Cmd or Mod"],
  ["Ctrl+K Ctrl+S", "`K` is not Ctrl, Alt, Shift, Cmd or Mod"],
  ["Ctrl+Banana", "`Banana` is not a key"],
  ["Ctrl+F25", "`F25` is not a key"],
  ["constructor", "`constructor` is not a key"],
])("%j is refused: %s", (text, error) => {
  expect(parseShortcut(text)).toEqual({ error });
});

test("macOS gets its symbols, in its order", () => {
  expect(shortcutLabel(parseShortcut("cmd+shift+alt+ctrl+enter"), true)).toBe("⌃⌥⇧⌘↩");
});

test("keys that terminal programs need are known", () => {
  const free = (texts) => texts.split(" ").filter((text) => !isTerminalKey(parseShortcut(text)));
  expect(free("A Escape F5 Shift+Enter Shift+Tab Alt+B Ctrl+C Ctrl+[ Ctrl+2 Ctrl+Alt+F")).toEqual(
    [],
  );
  expect(free("Ctrl+Shift+- Ctrl+_ Ctrl+Shift+2 Ctrl+Shift+6 Ctrl+Shift+U")).toEqual([]);
  expect(free("Ctrl+Shift+N Cmd+C Ctrl+, Ctrl+= Shift+PageUp")).toHaveLength(5);
});
