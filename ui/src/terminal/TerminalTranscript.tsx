import { useEffect, useState } from "react";
import type { MatchedLine, Session } from "../api/generated";
import type { TerminalControls } from "./controls";
import { TerminalSurface } from "./TerminalSurface";

/** All of a session's output so far, read-only, with the keyboard, scrolled to `line`. */
export function TerminalTranscript({ session, line }: { session: Session; line?: MatchedLine }) {
  const [terminal, setTerminal] = useState<TerminalControls>();
  useEffect(() => {
    terminal?.view.xterm.focus();
    if (line) void terminal?.reveal(line);
  }, [terminal, line]);
  return <TerminalSurface session={session} purpose="transcript" onOpen={setTerminal} />;
}
