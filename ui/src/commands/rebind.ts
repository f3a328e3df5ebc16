// Edits one command's list in `[keys]`, and leaves the rest of that list as the user wrote it.

import { changeSetting, useSettings } from "../settings/current";
import { defaultKeys, replacesDefaults } from "./keymap";
import { commands, useKeymap } from "./registry";
import { parseShortcut, type Shortcut, shortcutText } from "./shortcuts";

function defaultsOf(id: string): string[] {
  const command = commands.get(id);
  return command ? defaultKeys(command) : [];
}

/** Leaves out a default that another command has taken: written down, it would compete again. */
function textsOf(id: string): string[] {
  const chosen = useSettings.getState().keys[id];
  if (chosen && replacesDefaults(chosen)) return chosen;
  return defaultsOf(id).filter((text) => useKeymap.getState().owners.get(normalised(text)) === id);
}

function normalised(text: string): string {
  const shortcut = parseShortcut(text);
  return "error" in shortcut ? text : shortcutText(shortcut);
}

function save(id: string, texts: string[]): Promise<void> {
  const asDefault = texts.map(normalised).join(" ") === defaultsOf(id).map(normalised).join(" ");
  if (asDefault) return resetShortcuts(id);
  // A list of nothing but mistakes would bring the defaults back.
  const kept = replacesDefaults(texts) ? texts : [];
  return changeSetting(["keys", id], kept.length > 1 ? kept : (kept[0] ?? ""));
}

function without(texts: string[], shortcut: Shortcut): string[] {
  return texts.filter((text) => normalised(text) !== shortcutText(shortcut));
}

export function ownerOf(shortcut: Shortcut): string | undefined {
  return useKeymap.getState().owners.get(shortcutText(shortcut));
}

/** Takes the shortcut from any command that has it. */
export async function addShortcut(
  id: string,
  shortcut: Shortcut,
  replaces?: Shortcut,
): Promise<void> {
  const text = shortcutText(shortcut);
  const replaced = replaces && shortcutText(replaces);
  if (text === replaced) return;
  const owner = ownerOf(shortcut);
  if (owner && owner !== id) await removeShortcut(owner, shortcut);
  const others = without(textsOf(id), shortcut);
  const place = others.findIndex((other) => normalised(other) === replaced);
  await save(id, place < 0 ? [...others, text] : others.with(place, text));
}

export function removeShortcut(id: string, shortcut: Shortcut): Promise<void> {
  return save(id, without(textsOf(id), shortcut));
}

export function resetShortcuts(id: string): Promise<void> {
  return changeSetting(["keys", id], null);
}
