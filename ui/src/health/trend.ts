import type { Gauge } from "../api/generated";

/** Leaves the line clear of the top edge. */
const HEADROOM = 1.2;

/** A gauge's history in a box of 100 by 100, whose foot is zero. */
export interface Plot {
  /** For an SVG polyline. */
  points: string;
  /** The bound's height, if the values come near enough for it to be in the box. */
  bound: number | undefined;
  spanMs: number;
  peak: number;
}

/** Scaled to the values: under a distant bound, growth would not show. Needs two moments. */
export function plot({ trend, value, bound }: Gauge, now: number): Plot | undefined {
  // After the clock was set back, some samples lie in the future.
  const samples = trend.filter(([at]) => at < now).toSorted(([a], [b]) => a - b);
  if (value !== null) samples.push([now, value]);
  const [first] = samples;
  if (!first || samples.length < 2) return undefined;
  const spanMs = now - first[0];
  const peak = Math.max(...samples.map(([, each]) => each));
  const top = peak * HEADROOM || 1;
  const x = (at: number) => Number((((at - first[0]) / spanMs) * 100).toFixed(1));
  const y = (amount: number) => Number((100 - (amount / top) * 100).toFixed(1));
  const points = samples.map(([at, each]) => `${x(at)},${y(each)}`).join(" ");
  return { points, bound: bound <= top ? y(bound) : undefined, spanMs, peak };
}
