// Lays the `[keys]` of the settings over the commands' default shortcuts.

import type { Settings } from "../api/generated";
import { ON_MAC } from "../app/platform";
import type { Problem } from "../settings/problem";
import type { Command } from "./command";
import { parseShortcut, type Shortcut, shortcutText } from "./shortcuts";

export interface Keymap {
  /** By command id. */
  shortcuts: Map<string, Shortcut[]>;
  /** Command ids by `shortcutText`. */
  owners: Map<string, string>;
  problems: Problem[];
}

export function defaultKeys({ keys }: Command, mac = ON_MAC): string[] {
  return keys?.[mac ? "mac" : "other"] ?? [];
}

/** A chosen shortcut wins over a default one. A mistake costs only the shortcut that has it. */
export function buildKeymap(
  commands: Map<string, Command>,
  chosen: Settings["keys"],
  mac = ON_MAC,
): Keymap {
  const keymap: Keymap = { shortcuts: new Map(), owners: new Map(), problems: [] };
  for (const [id, texts] of Object.entries(chosen)) {
    if (commands.has(id)) for (const text of texts) bind(keymap, id, text, mac);
    else keymap.problems.push(unknownCommand(id));
  }
  for (const [id, command] of commands) {
    if (replacesDefaults(chosen[id], mac)) continue;
    for (const text of defaultKeys(command, mac)) bind(keymap, id, text, mac);
  }
  return keymap;
}

/** A typing mistake does not leave a command without its shortcut. */
export function replacesDefaults(texts: string[] | undefined, mac = ON_MAC): boolean {
  if (!texts) return false;
  return texts.length === 0 || texts.some((text) => "key" in parseShortcut(text, mac));
}

function bind(
  { shortcuts, owners, problems }: Keymap,
  id: string,
  text: string,
  mac: boolean,
): void {
  const shortcut = parseShortcut(text, mac);
  if ("error" in shortcut) return void problems.push(unreadable(id, text, shortcut.error));
  const written = shortcutText(shortcut, mac);
  const owner = owners.get(written);
  if (owner === id) return;
  if (owner) return void problems.push(clash(written, owner, id));
  owners.set(written, id);
  shortcuts.set(id, [...(shortcuts.get(id) ?? []), shortcut]);
}

const unknownCommand = (id: string): Problem => ({
  message: `There is no command \`${id}\`.`,
  remedy: "Correct it under `[keys]`. The Shortcuts section of the settings has every id.",
});

const unreadable = (id: string, text: string, why: string): Problem => ({
  message: `The shortcut “${text}” for \`${id}\` cannot be read: ${why}.`,
  remedy: "Write modifiers and then one key, as in `Ctrl+Shift+N`.",
});

const clash = (text: string, winner: string, loser: string): Problem => ({
  message: `\`${text}\` is the shortcut of both \`${winner}\` and \`${loser}\`, and runs the first.`,
  remedy: `Give one of them another shortcut, or none with \`"${loser}" = ""\` under \`[keys]\`.`,
});
