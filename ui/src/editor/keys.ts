import { ON_MAC } from "../app/platform";
import { type KeyPress, readPress } from "../commands/presses";

/** Save, cut and redo, which in an editor or a field come before a command with the same shortcut. */
export function isEditingKey(press: KeyPress): boolean {
  return readPress(press).some(
    ({ ctrl, meta, alt, shift, key }) =>
      (ON_MAC ? meta : ctrl) && !alt && (shift ? key === "Z" : key === "S" || key === "X"),
  );
}
