import { useRef } from "react";
import type { Session } from "../api/generated";
import { usePaneFocus } from "../workspace/focus";
import type { TerminalControls } from "./controls";
import { TerminalSurface } from "./TerminalSurface";

/** Streams a session for as long as it is mounted. Only while `focused` does it take the keyboard. */
export function TerminalPane({ session, focused }: { session: Session; focused: boolean }) {
  const terminal = useRef<TerminalControls>(null);
  const focus = () => {
    const xterm = terminal.current?.view.xterm;
    // Even focusing it again would lay out the page.
    if (document.activeElement !== xterm?.textarea) xterm?.focus();
  };
  usePaneFocus(focus, focused);
  const onOpen = (opened: TerminalControls) => {
    const rebuilt = terminal.current !== null;
    terminal.current = opened;
    if (rebuilt && focused && document.activeElement === document.body) focus();
  };
  return <TerminalSurface session={session} purpose="pane" onOpen={onOpen} />;
}
