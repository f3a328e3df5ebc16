import { useLayout } from "../layout/store";

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
/** Keeps the check out of the window's start, and lets the network return after a sleep. */
const SETTLE_MS = 5000;

/** Either way, so that a clock which was once far ahead does not end the checks. */
function isDue(): boolean {
  return Math.abs(Date.now() - useLayout.getState().updatesCheckedAt) >= DAY_MS;
}

/**
 * Runs `check` once the last is a day old. Timers stand still while the machine sleeps, so the
 * clock is read every hour and on getting the focus. Returns what stops it.
 */
export function checkDaily(check: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const lookIn = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (isDue()) check();
      lookIn(HOUR_MS);
    }, ms);
  };
  const lookSoon = () => lookIn(SETTLE_MS);
  lookSoon();
  window.addEventListener("focus", lookSoon);
  return () => {
    clearTimeout(timer);
    window.removeEventListener("focus", lookSoon);
  };
}
