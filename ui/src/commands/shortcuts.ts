import { type CommandId, COMMANDS } from "./table";

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "shiftKey" | "altKey" | "metaKey">;

const ON_MAC = globalThis.navigator?.userAgent.includes("Macintosh") ?? false;

const BRACKETS: Record<string, string> = { BracketLeft: "[", BracketRight: "]" };

const isCommandId = (id: string): id is CommandId => id in COMMANDS;

const BY_KEY = new Map(
  Object.keys(COMMANDS)
    .filter(isCommandId)
    .map((id) => [COMMANDS[id].key, id]),
);

/** A Latin letter counts as typed (Dvorak, AZERTY); other keys count by position (Cyrillic). */
function keyName({ key, code }: KeyPress): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (/^Key[A-Z]$/.test(code) && /^\p{L}$/u.test(key)) return code.slice(3);
  return BRACKETS[code] ?? key;
}

export function commandFor(press: KeyPress, mac = ON_MAC): CommandId | undefined {
  const { ctrlKey, shiftKey, altKey, metaKey } = press;
  const held = mac ? metaKey && !ctrlKey && !shiftKey : ctrlKey && shiftKey && !metaKey;
  return held && !altKey ? BY_KEY.get(keyName(press)) : undefined;
}

export function shortcutLabel(command: CommandId, mac = ON_MAC): string {
  const { key } = COMMANDS[command];
  return mac ? `⌘${key === "Enter" ? "↩" : key}` : `Ctrl+Shift+${key}`;
}
