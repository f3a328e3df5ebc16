import { type Shortcut, shortcutLabel, shortcutText } from "./shortcuts";

/** Whether every word of the query is in one of the texts or shortcuts. */
export function matchesWords(query: string, texts: string[], shortcuts: Shortcut[]): boolean {
  const keys = shortcuts.flatMap((shortcut) => [shortcutText(shortcut), shortcutLabel(shortcut)]);
  const all = [...texts, ...keys].join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
