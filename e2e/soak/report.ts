import { table } from "../../bench/report.ts";
import type { Verdict } from "./judge.ts";
import { kindOf, MIB, totalOf, type Sample, type Series } from "./sample.ts";

const mebibytes = (bytes: number, digits = 1) => `${(bytes / MIB).toFixed(digits)} MiB`;

function figure(series: Series, value: number): string {
  if (kindOf(series) === "memory") return mebibytes(value);
  return kindOf(series) === "disk" ? mebibytes(value, 2) : String(value);
}

export function describeDay(sample: Sample): string {
  const { day, done, values } = sample;
  const memory = ["core", "hosts", "bridges", "agent", "window", "webview"].map(
    (role) => `${role} ${((values[`memory/${role}`] ?? NaN) / MIB).toFixed(1)}`,
  );
  const counts = (["descriptors", "threads", "processes", "rows", "refs"] as const).map(
    (kind) => `${totalOf(sample, kind)} ${kind}`,
  );
  const disk = `${mebibytes(totalOf(sample, "disk"))} on disk`;
  return `Day ${day}, ${done.turns} turns: ${memory.join(", ")} MiB; ${counts.join(", ")}; ${disk}`;
}

/** As Markdown, without what was always 0. */
export function describeVerdicts(verdicts: Verdict[]): string {
  const rows = verdicts
    .filter(({ peak }) => peak !== 0)
    .map(({ series, first, last, limit, peak, fault }) => [
      series,
      ...[first, last, limit, peak].map((value) => figure(series, value)),
      fault ? `**${fault}**` : "flat",
    ]);
  const heading = ["what", "first days", "last days", "limit", "peak", "verdict"];
  return table(heading, rows);
}
