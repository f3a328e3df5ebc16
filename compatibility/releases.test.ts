import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Stage } from "./playing/stage.ts";
import { PROMISES } from "./promises.ts";
import { recordedReleases, Release, RELEASES } from "./release.ts";

assert.notDeepEqual(recordedReleases(), [], "no release is recorded");

for (const version of recordedReleases()) {
  const release = new Release(join(RELEASES, version));
  // Each spends much of its time waiting.
  test(`Berth ${version}`, { concurrency: 3 }, async (suite) => {
    const tests = Object.entries(PROMISES).map(([promise, check]) =>
      suite.test(promise, () => Stage.lend((stage) => check(release, stage))),
    );
    await Promise.all(tests);
  });
}
