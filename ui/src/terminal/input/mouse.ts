import type { Terminal } from "@xterm/xterm";
import { ON_MAC } from "../../app/platform";

/** A program that follows the mouse gets its clicks, unless Shift is held, or Option on macOS. */
export function isForProgram({ modes }: Terminal, event: MouseEvent): boolean {
  return modes.mouseTrackingMode !== "none" && !(ON_MAC ? event.altKey : event.shiftKey);
}
