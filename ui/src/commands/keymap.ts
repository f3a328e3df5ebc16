// Lays the `[keys]` of the settings over the commands' default shortcuts.

import type { Settings } from "../api/generated";
import type { Command } from "./command";
import { ON_MAC, parseShortcut, type Shortcut, shortcutText } from "./shortcuts";

export interface Keymap {
  /** By command id. */
  shortcuts: Map<string, Shortcut[]>;
  /** Command ids by `shortcutText`. */
  owners: Map<string, string>;
}

export function buildKeymap(
  commands: Map<string, Command>,
  chosen: Settings["keys"],
  mac = ON_MAC,
): Keymap {
  const keymap: Keymap = { shortcuts: new Map(), owners: new Map() };
  const bind = (id: string, texts: string[]) => {
    for (const text of texts) {
      const shortcut = parseShortcut(text, mac);
      if ("error" in shortcut || keymap.owners.has(shortcutText(shortcut, mac))) continue;
      keymap.owners.set(shortcutText(shortcut, mac), id);
      keymap.shortcuts.set(id, [...(keymap.shortcuts.get(id) ?? []), shortcut]);
    }
  };
  for (const [id, texts] of Object.entries(chosen)) if (commands.has(id)) bind(id, texts);
  for (const [id, { keys }] of commands)
    if (!chosen[id]) bind(id, keys?.[mac ? "mac" : "other"] ?? []);
  return keymap;
}
