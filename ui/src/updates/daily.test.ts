import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { changeLayout } from "../layout/store";
import { checkDaily } from "./daily";

const HOUR = 3_600_000;
const check = vi.fn(() => changeLayout({ updatesCheckedAt: Date.now() }));
const focus = () => window.dispatchEvent(new Event("focus"));
let stop;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", new EventTarget());
  check.mockClear();
  changeLayout({ updatesCheckedAt: 0 });
  stop = checkDaily(check);
});
afterEach(() => stop());

test("it checks after the start, and then once a day however often the window opens", () => {
  vi.advanceTimersByTime(1000);
  expect(check).toHaveBeenCalledTimes(0);
  for (let hour = 0; hour < 24; hour++) {
    vi.advanceTimersByTime(HOUR - 1000);
    stop();
    stop = checkDaily(check);
    focus();
  }
  expect(check).toHaveBeenCalledTimes(1);
  vi.advanceTimersByTime(2 * HOUR);
  expect(check).toHaveBeenCalledTimes(2);

  stop();
  focus();
  vi.advanceTimersByTime(100 * HOUR);
  expect(check).toHaveBeenCalledTimes(2);
});

test("it catches up once after a sleep, and goes on after the clock is set back", () => {
  vi.advanceTimersByTime(10_000);
  vi.setSystemTime(Date.now() + 100 * HOUR);
  focus();
  vi.advanceTimersByTime(10_000);
  expect(check).toHaveBeenCalledTimes(2);

  vi.setSystemTime(Date.now() - 1000 * HOUR);
  vi.advanceTimersByTime(3 * HOUR);
  expect(check).toHaveBeenCalledTimes(3);
});
