// The commands and their keys, for any module to read. Only `app/start.ts` imports the table
// itself, so a feature can both declare commands and show their shortcuts.

import { create } from "zustand";
import { useSettings } from "../settings/current";
import { type Command, GROUPS } from "./command";
import { buildKeymap, type Keymap } from "./keymap";
import { type KeyPress, readPress } from "./presses";
import { shortcutText } from "./shortcuts";

/** By id. */
export const commands = new Map<string, Command>();

export const useKeymap = create<Keymap>(() => buildKeymap(commands, {}));

export function registerCommands(table: Record<string, Command>): void {
  for (const [id, command] of Object.entries(table)) commands.set(id, command);
  const rebuild = () =>
    useKeymap.setState(buildKeymap(commands, useSettings.getState().keys), true);
  rebuild();
  useSettings.subscribe(({ keys }, before) => {
    if (keys !== before.keys) rebuild();
  });
}

/** The id of the command that a key press is bound to. */
export function commandFor(press: KeyPress): string | undefined {
  const { owners } = useKeymap.getState();
  return readPress(press)
    .map((shortcut) => owners.get(shortcutText(shortcut)))
    .find(Boolean);
}

export function commandsByGroup(): { group: string; members: [string, Command][] }[] {
  return GROUPS.map((group) => ({
    group,
    members: [...commands].filter(([, command]) => command.group === group),
  }));
}
