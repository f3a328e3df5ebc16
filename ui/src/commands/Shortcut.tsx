import { shortcutLabel } from "./shortcuts";
import type { CommandId } from "./table";

/** Hidden from assistive technology, so that it stays out of its control's name. */
export function Shortcut({ command }: { command: CommandId }) {
  return <kbd aria-hidden>{shortcutLabel(command)}</kbd>;
}
