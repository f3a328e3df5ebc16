import { type KeyPress, readPress } from "../commands/presses";
import { shortcutText } from "../commands/shortcuts";

const SWITCHES: Record<string, "matchCase" | "regex"> = { "Alt+C": "matchCase", "Alt+R": "regex" };

/** The option of a search that a key turns on or off. */
export function switchPressed(press: KeyPress) {
  const [shortcut] = readPress(press);
  return shortcut && SWITCHES[shortcutText(shortcut)];
}
