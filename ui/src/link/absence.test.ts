import { expect, test, vi } from "vitest";
import { useIsAway } from "./absence";
import { useLink } from "./store";

test("a short gap is never shown, a long one is, and a failure is at once", () => {
  vi.useFakeTimers();
  const shown = [];
  useIsAway.subscribe((isAway) => shown.push(isAway));
  const spend = (state, ms) => {
    useLink.setState({ state }, true);
    vi.advanceTimersByTime(ms);
  };
  spend("connected", 0);
  spend("connecting", 1000);
  spend("connected", 5000);
  expect(shown).toEqual([]);
  spend("connecting", 2000);
  spend("connected", 0);
  spend("failed", 0);
  spend("connecting", 0);
  expect(shown).toEqual([true, false, true]);
});
