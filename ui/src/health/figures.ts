import type { JobRun } from "../api/generated";
import { briefDuration } from "../design/time";
import { byteSize, count } from "../design/wording";

const NEAR = 0.8;

export const UNKNOWN = "–";

export const sizeOf = (bytes: number | null | undefined) =>
  typeof bytes === "number" ? byteSize(bytes) : UNKNOWN;

export const sum = (amounts: number[]) => amounts.reduce((total, each) => total + each, 0);

/** For a meter. */
export function against(value: number, limit: number) {
  const share = limit > 0 ? value / limit : Math.sign(value);
  if (value > limit) return { share, tone: "danger" as const };
  return { share, tone: share >= NEAR ? ("warning" as const) : undefined };
}

export function ago(at: number, now: number): string {
  const span = briefDuration(now - at);
  return span === "now" ? "just now" : `${span} ago`;
}

export function due(at: number, now: number): string {
  const span = briefDuration(at - now);
  return span === "now" ? "within a minute" : `in ${span}`;
}

/** Such as "3 items, 1.2 MiB", or nothing. Refs and rows free no space that can be counted. */
export function amountOf(runs: Pick<JobRun, "count" | "bytes">[]): string | undefined {
  const items = sum(runs.map((run) => run.count));
  const bytes = sum(runs.map((run) => run.bytes));
  if (items === 0) return undefined;
  return bytes > 0 ? `${count(items, "item")}, ${byteSize(bytes)}` : count(items, "item");
}
