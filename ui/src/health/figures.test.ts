import { expect, test } from "vitest";
import { against, ago, amountOf, due } from "./figures";

const HOUR = 3_600_000;

test("a meter warns near its limit, and alarms only past it", () => {
  const tones = [79, 80, 100, 101].map((value) => against(value, 100).tone);
  expect(tones).toEqual([undefined, "warning", "warning", "danger"]);
  expect(against(0, 0)).toEqual({ share: 0, tone: undefined });
});

test("times read well on either side of a clock that has jumped", () => {
  expect([ago(0, 3 * HOUR), ago(HOUR, 0)]).toEqual(["3h ago", "just now"]);
  expect([due(3 * HOUR, 0), due(0, HOUR)]).toEqual(["in 3h", "within a minute"]);
});

test("an amount leaves out a size that is not known", () => {
  const [refs, files] = [
    { count: 1, bytes: 0 },
    { count: 2, bytes: 2048 },
  ];
  expect([[], [refs], [refs, files]].map(amountOf)).toEqual([
    undefined,
    "1 item",
    "3 items, 2 KiB",
  ]);
});
