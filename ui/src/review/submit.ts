import type { KeyboardEvent } from "react";
import { ON_MAC } from "../app/platform";

/** Not Cmd+Enter, which restarts a session. */
export const SUBMIT_KEYS = ON_MAC ? "⌃↩" : "Ctrl+Enter";

export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || !event.ctrlKey) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
