import { create } from "zustand";
import { refresh } from "../api/queries";
import { localDay, msUntilTomorrow } from "./days";

export const useToday = create(() => localDay(new Date()));

/**
 * No event marks midnight. A timer is late after a sleep, so getting the focus checks too.
 * Returns what stops it.
 */
export function followTheDay(): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const check = () => {
    const now = new Date();
    if (localDay(now) !== useToday.getState()) void refresh(["usage"]);
    useToday.setState(localDay(now), true);
    clearTimeout(timer);
    timer = setTimeout(check, msUntilTomorrow(now));
  };
  check();
  window.addEventListener("focus", check);
  return () => {
    clearTimeout(timer);
    window.removeEventListener("focus", check);
  };
}
