// What a key press can mean, whatever the keyboard's layout.

import { ON_MAC } from "../app/platform";
import { keyNamed, type Shortcut } from "./shortcuts";

export type KeyPress = Pick<
  KeyboardEvent,
  | "key"
  | "code"
  | "keyCode"
  | "ctrlKey"
  | "shiftKey"
  | "altKey"
  | "metaKey"
  | "isComposing"
  | "getModifierState"
>;

/** What each key other than a letter types on a US keyboard: alone, and with Shift. */
const US_KEYS: Record<string, string> = {
  Backquote: "`~",
  Minus: "-_",
  Equal: "=+",
  BracketLeft: "[{",
  BracketRight: "]}",
  Backslash: "\\|",
  Semicolon: ";:",
  Quote: "'\"",
  Comma: ",<",
  Period: ".>",
  Slash: "/?",
  Digit1: "1!",
  Digit2: "2@",
  Digit3: "3#",
  Digit4: "4$",
  Digit5: "5%",
  Digit6: "6^",
  Digit7: "7&",
  Digit8: "8*",
  Digit9: "9(",
  Digit0: "0)",
};

/** The key code of a press that an input method has taken. */
const INPUT_METHOD = 229;

/** With Ctrl these are control characters, wherever a layout puts them. */
const CONTROL_SYMBOL = /^[@[\\\]^_]$/;

const isAscii = (key: string) => /^[!-~]$/.test(key);

/** The shortcuts that a press may be, the likeliest first. None while text is being composed. */
export function readPress(press: KeyPress, mac = ON_MAC): Shortcut[] {
  if (press.isComposing || press.keyCode === INPUT_METHOD) return [];
  // Windows reports AltGr as Ctrl+Alt, yet it types a character.
  if (!mac && press.getModifierState("AltGraph")) return [];
  const held = {
    ctrl: press.ctrlKey,
    alt: press.altKey,
    shift: press.shiftKey,
    meta: press.metaKey,
  };
  const typed = typedKey(press);
  const keys = [...new Set(keysMeant(press, typed))].filter((key) => key !== undefined);
  const readings = keys.map((key) => ({ ...held, key }));
  // Shift may only be how this layout reaches the symbol: Ctrl+Plus is Ctrl+Shift+= in the US.
  if (typed && held.shift && /^[^\p{L}]$/u.test(typed))
    readings.push({ ...held, shift: false, key: typed });
  return readings;
}

function typedKey({ key, code }: KeyPress): string | undefined {
  // GTK has no name for Shift+Tab.
  return code === "Tab" ? "Tab" : keyNamed(key === " " ? "Space" : key);
}

/** A Latin letter counts as typed (Dvorak, AZERTY); another script counts by position. */
function keysMeant(
  { key, code, shiftKey }: KeyPress,
  typed: string | undefined,
): (string | undefined)[] {
  const [plain, shifted] = US_KEYS[code] ?? /^Key([A-Z])$/.exec(code)?.[1] ?? "";
  if (key === "Dead") return [plain];
  if (!typed || typed.length > 1 || /^[A-Z]$/.test(typed)) return [typed];
  if (!isAscii(typed) || typed === shifted)
    return shiftKey || !isAscii(typed) ? [plain, typed] : [typed];
  if (CONTROL_SYMBOL.test(typed)) return [typed];
  if (code.startsWith("Digit")) return [typed, plain];
  if (!shiftKey) return [typed];
  return [unshifted(typed), typed, shifted && plain];
}

/** `]` for `}`: most layouts that move a key keep its two symbols together. */
function unshifted(symbol: string): string | undefined {
  return Object.values(US_KEYS).find((pair) => pair[1] === symbol && !/\d/.test(pair))?.[0];
}
