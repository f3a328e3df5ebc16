// Results as Markdown, in the form that docs/performance.md has them.
import { cpus, loadavg, totalmem } from "node:os";

import type { Figure, Goal, Result, Summary } from "./measure.ts";

const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A value that could not be measured, which is NaN or infinite, misses. */
function isWithin(value: number, limit: number): boolean {
  return Number.isFinite(value) && value <= limit;
}

export function missesTarget({ value, target }: Goal): boolean {
  return target !== undefined && !isWithin(value, target);
}

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const load = `load ${loadavg()[0]?.toFixed(1)}`;
  return `${cpus().length} x ${cpus()[0]?.model}, ${memory}, ${load}`;
}

export function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return [line(heading), `${"|---".repeat(heading.length)}|`, ...rows.map(line)].join("\n");
}

function summaryCell(summary: Summary | undefined): string {
  if (!summary) return "";
  const median = NUMBER.format(summary.median);
  if (summary.runs === 1) return median;
  const quartiles = [summary.lowerQuartile, summary.upperQuartile];
  return `${median} (${quartiles.map((quartile) => NUMBER.format(quartile)).join("-")})`;
}

function figureTable(figures: Figure[]): string {
  const names = [...new Set(figures.flatMap(({ summaries }) => summaries.map(({ name }) => name)))];
  const rows = figures.map(({ what, summaries }) => [
    what,
    ...names.map((name) => summaryCell(summaries.find((summary) => summary.name === name))),
    String(summaries[0]?.runs),
  ]);
  return table(["measure", ...names, "runs"], rows);
}

function goalRow({ what, value, unit = "", target, aim }: Goal): string[] {
  const verdict = (limit: number | undefined, missed: string) =>
    limit === undefined ? "" : `${limit}: ${isWithin(value, limit) ? "met" : missed}`;
  const result = `${NUMBER.format(value)} ${unit}`.trim();
  return [what, result, verdict(target, "**missed**"), verdict(aim, "missed")];
}

export function describeSection(title: string, results: Result[]): string {
  const goals = results.flatMap((result) => result.goals).map(goalRow);
  return [
    `### ${title}`,
    ...(goals.length > 0 ? [table(["goal", "result", "target", "aim"], goals)] : []),
    figureTable(results.flatMap((result) => result.figures)),
  ].join("\n\n");
}
