import assert from "node:assert/strict";
import { test } from "node:test";

import { compare, summarise } from "./measure.ts";

test("quantiles are interpolated between samples in numeric order", () => {
  assert.deepEqual(summarise("x", [100, 8, 20, 40, 0, 60]), {
    name: "x",
    runs: 6,
    median: 30,
    lowerQuartile: 11,
    upperQuartile: 55,
    p90: 80,
  });
});

test("contenders alternate, and the warm-up round is not counted", async () => {
  let order = "";
  const contender = (name, ms) => ({
    name,
    sample: async (round) => {
      order += name;
      return round === 0 ? 1000 : ms;
    },
  });
  const [a, b] = await compare(2, [contender("a", 1), contender("b", [2, 4])]);
  assert.equal(order, "abbaab");
  assert.deepEqual([a.runs, a.median, b.runs, b.median], [2, 1, 4, 3]);
});
