// Shortcuts as texts: read as people write them, written one way, and labelled for the platform.

import { ON_MAC } from "../app/platform";

export interface Shortcut {
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
  meta: boolean;
  /** One character, with a letter in capitals, or one of `NAMED_KEYS`. */
  key: string;
}

type Modifier = Exclude<keyof Shortcut, "key">;

const MODIFIERS = new Map<string, Modifier>([
  ["ctrl", "ctrl"],
  ["control", "ctrl"],
  ["⌃", "ctrl"],
  ["alt", "alt"],
  ["option", "alt"],
  ["opt", "alt"],
  ["⌥", "alt"],
  ["shift", "shift"],
  ["⇧", "shift"],
  ["cmd", "meta"],
  ["command", "meta"],
  ["super", "meta"],
  ["win", "meta"],
  ["meta", "meta"],
  ["⌘", "meta"],
]);

const NAMED_KEYS = [
  ..."Enter Tab Space Escape Backspace Delete Insert Home End PageUp PageDown".split(" "),
  ..."Up Down Left Right".split(" "),
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
];

const KEYS = new Map([
  ...NAMED_KEYS.map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    return: "Enter",
    esc: "Escape",
    del: "Delete",
    ins: "Insert",
    pgup: "PageUp",
    pgdn: "PageDown",
    arrowup: "Up",
    arrowdown: "Down",
    arrowleft: "Left",
    arrowright: "Right",
    plus: "+",
    minus: "-",
    equal: "=",
    equals: "=",
    comma: ",",
    period: ".",
    slash: "/",
    backslash: "\\",
  }),
]);

/** A character or a key's name as a shortcut holds it; undefined if it is neither. */
export function keyNamed(name: string): string | undefined {
  if (!/^[^\p{C}\s]$/u.test(name)) return KEYS.get(name.toLowerCase().replaceAll(" ", ""));
  // ß has no capital of one letter.
  return name.toUpperCase().length === name.length ? name.toUpperCase() : name;
}

/** A modifier and what follows it: `Ctrl+`, `ctrl - `, `Ctrl ` or `⌘`. */
const LEADING_WORD = /^(?:([⌃⌥⇧⌘])(?:\s*\+(?=.))?|([a-z]+)(?:\s*[+-](?=.)|\s))\s*/i;

/** The shortcut, or why the text is not one. `Mod` is Cmd on macOS and Ctrl elsewhere. */
export function parseShortcut(text: string, mac = ON_MAC): Shortcut | { error: string } {
  const held = { ctrl: false, alt: false, shift: false, meta: false };
  let rest = text.trim();
  for (let match; (match = LEADING_WORD.exec(rest)) && !keyNamed(rest);) {
    const word = match[1] ?? match[2] ?? "";
    const modifier = modifierNamed(word, mac);
    if (!modifier) return { error: `\`${word}\` is not Ctrl, Alt, Shift, Cmd or Mod` };
    held[modifier] = true;
    rest = rest.slice(match[0].length);
  }
  if (modifierNamed(rest.replace(/\s*\+$/, ""), mac) || !rest) return { error: "it names no key" };
  const key = keyNamed(rest);
  return key ? { ...held, key } : { error: `\`${rest}\` is not a key` };
}

function modifierNamed(word: string, mac: boolean): Modifier | undefined {
  const name = word.toLowerCase();
  if (name === "mod") return mac ? "meta" : "ctrl";
  return MODIFIERS.get(name);
}

/** The one way to write it, as in config.toml. Equal shortcuts have equal texts. */
export function shortcutText({ ctrl, alt, shift, meta, key }: Shortcut, mac = ON_MAC): string {
  const modifiers = [
    meta && (mac ? "Cmd" : "Super"),
    ctrl && "Ctrl",
    alt && "Alt",
    shift && "Shift",
  ];
  return [...modifiers, key === "+" ? "Plus" : key].filter(Boolean).join("+");
}

const MAC_SYMBOLS: Record<string, string> = {
  Enter: "↩",
  Tab: "⇥",
  Escape: "⎋",
  Backspace: "⌫",
  Delete: "⌦",
  Up: "↑",
  Down: "↓",
  Left: "←",
  Right: "→",
};

/** As the platform's own menus show it. */
export function shortcutLabel(shortcut: Shortcut, mac = ON_MAC): string {
  if (!mac) return shortcutText(shortcut, mac);
  const { ctrl, alt, shift, meta, key } = shortcut;
  const symbols = [ctrl && "⌃", alt && "⌥", shift && "⇧", meta && "⌘", MAC_SYMBOLS[key] ?? key];
  return symbols.filter(Boolean).join("");
}
