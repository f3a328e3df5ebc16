import type { KeyboardEvent } from "react";
import { readPress } from "./presses";
import type { Shortcut } from "./shortcuts";

interface Props {
  onRecord: (shortcut: Shortcut) => void;
  onEscape: () => void;
  onBlur: () => void;
}

/** Takes the next key press, read just as it will be when it is used. */
export function KeyRecorder({ onRecord, onEscape, onBlur }: Props) {
  const onKeyDown = (event: KeyboardEvent) => {
    const modified = event.ctrlKey || event.altKey || event.metaKey;
    if (event.code === "Tab" && !modified) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape" && !modified) return onEscape();
    const [shortcut] = readPress(event.nativeEvent);
    // The Enter that began the recording may still be down.
    if (shortcut && !event.repeat) onRecord(shortcut);
  };
  return (
    <button
      type="button"
      className="keycap recording"
      autoFocus
      onKeyDown={onKeyDown}
      onBlur={onBlur}
    >
      Press a shortcut, or Escape
    </button>
  );
}
