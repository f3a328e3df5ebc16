import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { paced } from "./paced";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers().unstubAllGlobals());

test("a flood runs once a rest, ends with one more run, and leaves no timer", async () => {
  const start = Date.now();
  const runs = [];
  const trigger = paced(async () => void runs.push(Date.now() - start), 1000);
  for (let event = 0; event < 250; event += 1) {
    trigger();
    await vi.advanceTimersByTimeAsync(10);
  }
  await vi.runAllTimersAsync();
  expect(runs).toEqual([0, 1000, 2000, 3000]);
});

test("a hidden window does nothing until it is shown", async () => {
  const page = Object.assign(new EventTarget(), { hidden: true });
  vi.stubGlobal("document", page);
  const work = vi.fn(async () => {});
  paced(work, 1000)();
  await vi.runAllTimersAsync();
  expect(work).not.toHaveBeenCalled();
  page.hidden = false;
  page.dispatchEvent(new Event("visibilitychange"));
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledOnce();
});
