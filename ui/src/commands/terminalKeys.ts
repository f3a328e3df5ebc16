import type { Shortcut } from "./shortcuts";

/** These have no control character, so programs seldom hear of them with Ctrl. */
const FREE_WITH_CTRL = /^(?:[019=+,.;'-]|Tab|Insert)$/;

/** Terminals keep these for scrolling and pasting. */
const FREE_WITH_SHIFT = /^(?:PageUp|PageDown|Home|End|Insert)$/;

/** Ctrl+_, Ctrl+@, Ctrl+^ and Ctrl+? are typed with Shift, and editors select with the arrows. */
const NEEDED_WITH_CTRL_SHIFT = /^(?:[-_2@6^/?]|Space|Up|Down|Left|Right)$/;

/** GTK and IBus start a Unicode character with it. */
const UNICODE_ENTRY = "U";

/** Whether a command with this shortcut would take a key away from programs in the terminal. */
export function isTerminalKey({ ctrl, alt, shift, meta, key }: Shortcut): boolean {
  if (meta || (ctrl && alt && shift)) return false;
  if (alt) return true;
  if (ctrl && shift) return NEEDED_WITH_CTRL_SHIFT.test(key) || key === UNICODE_ENTRY;
  if (ctrl) return !FREE_WITH_CTRL.test(key);
  return !(shift && FREE_WITH_SHIFT.test(key));
}
