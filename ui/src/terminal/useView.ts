import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { ApiError, Link, Session } from "../api/generated";
import { useLink } from "../link/store";
import { isAway } from "../machines/absence";
import { onMachineBack } from "../machines/store";
import { TerminalView } from "./view";
import type { Purpose } from "./xterm";

/** Output that breaks xterm may be in every snapshot, so rebuilding has a bound. */
const MOST_REBUILDS = 3;
const REBUILD_WINDOW_MS = 60_000;

const KEEPS_STALLING: ApiError = {
  kind: "other",
  message: "the terminal keeps failing to draw this output",
  remedy: "The program still runs. Reconnect once it has printed something else.",
};

/** Streams a session into `container` while mounted, and starts over from a snapshot on a stall. */
export function useView(session: Session, purpose: Purpose, onOpen: (view: TerminalView) => void) {
  const container = useRef<HTMLDivElement>(null);
  const stalls = useRef<number[]>([]);
  const [attempt, setAttempt] = useState(0);
  const [failure, setFailure] = useState<{ error: ApiError; of: Session }>();

  const reopen = () => {
    setFailure(undefined);
    setAttempt(attempt + 1);
  };
  // A stream that broke because its host died can be read from disk once the core has noticed.
  if (failure && (failure.of.id !== session.id || failure.of.status !== session.status)) reopen();

  // An ended session's output comes from the core, which may have been away.
  const onLink = useEffectEvent(({ state }: Link) => state === "connected" && failure && reopen());
  useEffect(() => useLink.subscribe((link) => onLink(link)), []);

  // One that was opened while its machine was away has no stream to go on with.
  const onBack = useEffectEvent((name: string) => name === session.machine && failure && reopen());
  useEffect(() => onMachineBack((name) => onBack(name)), []);

  const opened = useEffectEvent(onOpen);
  const failed = useEffectEvent((error: ApiError) => setFailure({ error, of: session }));
  const stalled = useEffectEvent(() => {
    const now = performance.now();
    stalls.current = [...stalls.current.filter((at) => now - at < REBUILD_WINDOW_MS), now];
    if (stalls.current.length > MOST_REBUILDS) failed(KEEPS_STALLING);
    else reopen();
  });

  useLayoutEffect(() => {
    stalls.current = [];
  }, [session.id]);
  useLayoutEffect(() => {
    if (!container.current) return undefined;
    const view = new TerminalView({
      session: session.id,
      purpose,
      container: container.current,
      onFailure: (error) => failed(error),
      onStall: () => stalled(),
    });
    opened(view);
    return () => view.dispose();
  }, [session.id, purpose, attempt]);

  // The machine's own banner says why.
  return { container, error: isAway(session) ? undefined : failure?.error, reopen };
}
