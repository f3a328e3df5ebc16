import "./terminal.css";
import type { Session } from "../api/generated";
import { scaleToContainer } from "./fit";
import { useView } from "./useView";

/** A session's live screen, scaled to fit. It takes no input and never resizes the session. */
export function TerminalPreview({ session }: { session: Session }) {
  const { container, error } = useView(session, "preview", scaleToContainer);
  return (
    <div className="terminal-preview">
      <div ref={container} inert />
      {error && <p className="hint">Not connected: {error.message}</p>}
    </div>
  );
}
