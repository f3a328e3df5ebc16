import assert from "node:assert/strict";
import { test } from "node:test";

import { summarise } from "./measure.ts";
import { describeSection, missesTarget } from "./report.ts";

test("a target is missed above its limit, or by a value that is no measurement", () => {
  const misses = (value) => missesTarget({ what: "x", value, target: 1, aim: 0 });
  assert.deepEqual([0.5, 1, 1.01, NaN].map(misses), [false, false, true, true]);
  assert.equal(missesTarget({ what: "x", value: 2, aim: 1 }), false);
});

test("each figure lands in its contender's column", () => {
  const time = {
    figures: [{ what: "Time", summaries: [summarise("a", [1, 2, 3]), summarise("b", [4, 4, 4])] }],
    goals: [{ what: "Time", value: 2, unit: "x a", target: 3, aim: 1 }],
  };
  const size = { figures: [{ what: "Size", summaries: [summarise("b", [12.345])] }], goals: [] };
  assert.equal(
    describeSection("Title", [time, size]),
    `### Title

| goal | result | target | aim |
|---|---|---|---|
| Time | 2 x a | 3: met | 1: missed |

| measure | a | b | runs |
|---|---|---|---|
| Time | 2 (1.5-2.5) | 4 (4-4) | 3 |
| Size |  | 12.3 | 1 |`,
  );
});
