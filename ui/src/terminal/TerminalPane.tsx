import "./terminal.css";
import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { ApiError, Session } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { usePaneFocus } from "../workspace/focus";
import { TerminalView } from "./view";

/** Streams a session for as long as it is mounted. */
export function TerminalPane({ session }: { session: Session }) {
  const [attempt, setAttempt] = useState(0);
  const [failure, setFailure] = useState<{ error: ApiError; status: Session["status"] }>();
  const reopen = () => {
    setFailure(undefined);
    setAttempt(attempt + 1);
  };
  // A stream that broke because its host died can be read from disk once the core has noticed.
  if (failure && failure.status !== session.status) reopen();
  return (
    <>
      {failure && (
        <ErrorNotice banner title="This terminal is not connected" error={failure.error}>
          <Button onClick={reopen}>Reconnect</Button>
        </ErrorNotice>
      )}
      <Screen
        key={attempt}
        session={session.id}
        onFailure={(error) => setFailure({ error, status: session.status })}
      />
    </>
  );
}

function Screen({ session, onFailure }: { session: string; onFailure: (error: ApiError) => void }) {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<TerminalView>(null);
  const fail = useEffectEvent(onFailure);
  useLayoutEffect(() => {
    if (!container.current) return undefined;
    const opened = new TerminalView(session, container.current, (error) => fail(error));
    view.current = opened;
    return () => opened.dispose();
  }, [session]);
  usePaneFocus(() => view.current?.focus());
  return <div className="terminal-screen" ref={container} />;
}
