import { afterEach, expect, test, vi } from "vitest";
import { refresh } from "../api/queries";

vi.mock("../api/queries", () => ({ refresh: vi.fn() }));
vi.stubGlobal("window", new EventTarget());
vi.useFakeTimers({ now: new Date(2026, 11, 25, 23, 0) });
const { followTheDay, useToday } = await import("./today");

afterEach(() => vi.useRealTimers());

test("usage is read again at midnight, and on waking in another day", () => {
  const stop = followTheDay();
  window.dispatchEvent(new Event("focus"));
  expect(refresh).not.toHaveBeenCalled();
  vi.advanceTimersByTime(3_600_000);
  expect([useToday.getState(), refresh.mock.calls.length]).toEqual(["2026-12-26", 1]);

  vi.setSystemTime(new Date(2026, 11, 28, 9, 0));
  window.dispatchEvent(new Event("focus"));
  expect([useToday.getState(), refresh.mock.calls.length]).toEqual(["2026-12-28", 2]);
  stop();
  expect(vi.getTimerCount()).toBe(0);
});
