import assert from "node:assert/strict";

import type { Api } from "../harness/api.ts";
import type { App } from "../harness/app.ts";
import { eventually } from "../harness/waiting.ts";
import { DAY_MS, type Clock } from "../harness/clock.ts";

/** Moves the clock on by a day, and waits until the core's scheduler has run every job. */
export async function passNight(api: Api, clock: Clock): Promise<void> {
  const morning = clock.now() + DAY_MS;
  clock.advance(DAY_MS);
  // The scheduler looks at the clock each minute, and at any call.
  const jobs = await eventually(async () => {
    const jobs = await api.call("upkeep.list", {});
    const due = jobs.filter((job) => job.is_running || (job.last?.started_at ?? 0) < morning);
    assert.equal(due.length, 0, `these have not run: ${due.map(({ name }) => name).join(", ")}`);
    return jobs;
  });
  assert.deepEqual(
    jobs.flatMap(({ last }) => last?.failures ?? []),
    [],
    "upkeep has failed",
  );
}

/** Only a full collection frees an object that has lived for a day. */
const RELEASE_SENTINEL =
  "window.released = new WeakRef(window.sentinel ?? {}); window.sentinel = {}";
/** Each counts towards the next collection, and gives its memory back at once. */
const PROVOKE = "for (let i = 0; i < 4; i += 1) new ArrayBuffer(2 ** 27).transfer(0)";

/** WebKit collects its garbage when the page has been idle for a while, as it is on a real night. */
export async function collectGarbage({ driver }: App): Promise<void> {
  await driver.executeScript(RELEASE_SENTINEL);
  await eventually(async () => {
    await driver.executeScript(PROVOKE);
    assert.ok(await driver.executeScript("return !released.deref()"), "nothing was collected");
  });
}
