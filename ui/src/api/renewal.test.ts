import { QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { queryClient, refresh } from "./queries";
import { noteChanged, retryFailed } from "./renewal";

beforeEach(() => void vi.useFakeTimers());
afterEach(async () => {
  await vi.runAllTimersAsync();
  queryClient.clear();
  vi.useRealTimers().unstubAllGlobals();
});

/** Each answer takes `ms`, and is what `core.version` was when it was asked. */
function watch(queryKey, ms, options = {}) {
  const core = { version: 0, asked: 0 };
  const queryFn = () => {
    core.asked += 1;
    return new Promise((resolve) => setTimeout(resolve, ms, core.version));
  };
  const observer = new QueryObserver(queryClient, { queryKey, queryFn, ...options });
  const leave = observer.subscribe(() => {});
  return { core, leave, shown: () => observer.getCurrentResult().data };
}

/** A hundred changes a second, for three seconds. */
async function flood(core, subject) {
  while (core.version < 300) {
    core.version += 1;
    noteChanged([subject]);
    await vi.advanceTimersByTimeAsync(10);
  }
}

test("a flood of changes costs ten lists a second, and ends with the last", async () => {
  const { core, shown } = watch(["sessions"], 1);
  await flood(core, "sessions");
  await vi.runAllTimersAsync();
  expect(core.asked).toBeLessThanOrEqual(32);
  expect(shown()).toBe(300);
});

test("answers that are slower than the changes are shown all the same", async () => {
  const { core, shown } = watch(["sessions"], 400);
  await flood(core, "sessions");
  expect(shown()).toBeGreaterThan(200);
  await vi.runAllTimersAsync();
  expect(shown()).toBe(300);
});

test("a change after a pause is asked about at once, whatever else is slow", async () => {
  watch(["worktree", "slow"], 60_000);
  const { core, shown } = watch(["worktree", "quick"], 1);
  for (core.version of [1, 2]) {
    await vi.advanceTimersByTimeAsync(1000);
    noteChanged(["worktree"]);
    await vi.advanceTimersByTimeAsync(1);
    expect(shown()).toBe(core.version);
  }
});

test("a hidden window follows its sessions, and reads no file until it is shown", async () => {
  const page = Object.assign(new EventTarget(), { hidden: true });
  vi.stubGlobal("document", page);
  const [sessions, files] = [watch(["sessions"], 1), watch(["files"], 1)];
  sessions.core.version = files.core.version = 1;
  noteChanged(["sessions", "files"]);
  await vi.runAllTimersAsync();
  expect([sessions.shown(), files.shown()]).toEqual([1, 0]);
  page.hidden = false;
  page.dispatchEvent(new Event("visibilitychange"));
  await vi.runAllTimersAsync();
  expect(files.shown()).toBe(1);
});

test.each([noteChanged, refresh])("a left question is forgotten: %o", async (renew) => {
  watch(["worktree", "closed"], 50, { gcTime: 1000 }).leave();
  renew(["worktree"]);
  await vi.runAllTimersAsync();
  expect(queryClient.getQueryCache().getAll()).toHaveLength(0);
});

test("only what has failed is asked again when the core is back", async () => {
  const queryFn = vi.fn().mockRejectedValueOnce({ kind: "disconnected" }).mockResolvedValue(7);
  const [failed, sound] = [watch(["pull-request"], 1, { queryFn }), watch(["matches"], 1)];
  await vi.runAllTimersAsync();
  retryFailed();
  await vi.runAllTimersAsync();
  expect([failed.shown(), sound.core.asked]).toEqual([7, 1]);
});
