import { expect, test, vi } from "vitest";
import { inTurn } from "./inTurn";

test("a call waits for the one before, even if that fails, and a cancelled one is never made", async () => {
  const calls = [];
  const ask = inTurn(() => new Promise((resolve, reject) => calls.push({ resolve, reject })));
  const [wanted, cancelled] = [new AbortController(), new AbortController()];
  const answers = Promise.allSettled([ask(wanted), ask(cancelled), ask(wanted)]);
  await new Promise(setImmediate);
  expect(calls).toHaveLength(1);

  cancelled.abort();
  calls[0].reject(new Error("gone"));
  await vi.waitFor(() => expect(calls).toHaveLength(2));
  calls[1].resolve("fresh");
  expect((await answers).map(({ value }) => value)).toEqual([undefined, undefined, "fresh"]);
});
