import { expect, test } from "vitest";
import { plot } from "./trend";

const gauge = (samples, value, bound = 1000) => ({
  trend: Object.entries(samples).map(([at, each]) => [Number(at), each]),
  value,
  bound,
});

test("samples are placed by time, from zero, and end with the present value", () => {
  expect(plot(gauge({ 0: 0, 90: 60 }, 100), 100)).toEqual({
    points: "0,100 90,50 100,16.7",
    bound: undefined,
    spanMs: 100,
    peak: 100,
  });
});

test("the bound is drawn once the values come near it", () => {
  expect(plot(gauge({ 0: 50 }, 100, 60), 100).bound).toBe(50);
});

test("one moment is no trend, nor are samples from a clock that was set back", () => {
  expect(plot(gauge({}, 5), 100)).toBeUndefined();
  expect(plot(gauge({ 0: 5 }, null), 100)).toBeUndefined();
  expect(plot(gauge({ 100: 5, 200: 5 }, 5), 100)).toBeUndefined();
});

test("nothing but zeroes lies along the foot", () => {
  expect(plot(gauge({ 0: 0 }, 0), 100).points).toBe("0,100 100,100");
});
