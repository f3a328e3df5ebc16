import { dismissToast, showToast } from "../toasts/show";
import type { Keymap } from "./keymap";
import { type Shortcut, shortcutLabel, shortcutText } from "./shortcuts";
import { isTerminalKey } from "./terminalKeys";

const TOAST = "terminal-key";
const EITHER = new Intl.ListFormat("en", { type: "disjunction" });

/** Undefined if none of the shortcuts is a terminal's. */
export function terminalKeyWarning(shortcuts: Shortcut[]): string | undefined {
  const taken = shortcuts.filter(isTerminalKey).map((shortcut) => shortcutLabel(shortcut));
  if (taken.length === 0) return undefined;
  return `Programs in the terminal no longer get ${EITHER.format(taken)}.`;
}

/** Once, when the key is taken: it may well be what the user wants. */
export function warnOfNewTerminalKeys({ shortcuts }: Keymap, before: Keymap): void {
  const all = [...shortcuts.values()].flat();
  if (!all.some(isTerminalKey)) dismissToast(TOAST);
  const added = all.filter((shortcut) => !before.owners.has(shortcutText(shortcut)));
  const warning = terminalKeyWarning(added);
  if (!warning) return;
  const lines = [warning, "To undo that, edit `[keys]` in config.toml."];
  showToast({
    id: TOAST,
    title: "A shortcut took a terminal key",
    lines,
    tone: "warning",
  });
}
