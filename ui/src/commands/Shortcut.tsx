import { useKeymap } from "./registry";
import { shortcutLabel } from "./shortcuts";
import type { CommandId } from "./table";

/** Hidden from assistive technology, so that it stays out of its control's name. */
export function Shortcut({ command }: { command: CommandId }) {
  const shortcut = useKeymap(({ shortcuts }) => shortcuts.get(command)?.[0]);
  return shortcut && <kbd aria-hidden>{shortcutLabel(shortcut)}</kbd>;
}
