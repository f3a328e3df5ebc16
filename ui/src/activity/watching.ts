// Tells the core which sessions the user is looking at, so that they raise no notification.

import { useEffect } from "react";
import { call } from "../api/call";
import { isLinkDown } from "../api/errors";
import { serially } from "../api/serially";
import { useLink } from "../link/store";
import { showFailure } from "../toasts/show";

/** A result that is only stepped past has not been seen, and a switch of task makes no call. */
const DWELL_MS = 200;

const inView = new Set<string>();
let covers = 0;
let dwell: ReturnType<typeof setTimeout> | undefined;
/** What the core was last told on this connection. */
let reported = "";

function watched(): string[] {
  return document.hasFocus() && !document.hidden && covers === 0 ? [...inView].toSorted() : [];
}

const report = serially(async () => {
  const sessions = watched();
  if (useLink.getState().state !== "connected" || sessions.join() === reported) return;
  reported = sessions.join();
  try {
    await call("activity.watch", { sessions });
  } catch (thrown) {
    if (isLinkDown(thrown)) return;
    showFailure("Notifications may be wrong about what you are watching", thrown);
  }
});

function reportSoon(): void {
  clearTimeout(dwell);
  dwell = setTimeout(report, DWELL_MS);
}

export function reportWhatIsWatched(): void {
  window.addEventListener("focus", reportSoon);
  window.addEventListener("blur", report);
  document.addEventListener("visibilitychange", report);
  useLink.subscribe(() => {
    reported = "";
    report();
  });
}

/** For a pane, for as long as it shows this session. */
export function useWatched(session: string): void {
  useEffect(() => {
    inView.add(session);
    reportSoon();
    return () => {
      inView.delete(session);
      reportSoon();
    };
  }, [session]);
}

/** For something that hides the panes without unmounting them. */
export function useCoveringPanes(): void {
  useEffect(() => {
    covers += 1;
    reportSoon();
    return () => {
      covers -= 1;
      reportSoon();
    };
  }, []);
}
