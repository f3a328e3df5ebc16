import { cpus, loadavg, totalmem } from "node:os";

import type { Goal, Result, Summary } from "./measure.ts";

export function isMet({ ms, limitMs }: Goal): boolean {
  return ms <= limitMs;
}

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const load = `load ${loadavg()[0]?.toFixed(1)}`;
  return `${cpus().length} x ${cpus()[0]?.model}, ${memory}, ${load}`;
}

function row(name: string, ...cells: string[]): string {
  return `  ${name.padEnd(34)}${cells.map((cell) => cell.padStart(13)).join("")}`;
}

function summaryRow(summary: Summary): string {
  const range = (from: number, to: number) => `${from.toFixed(0)}-${to.toFixed(0)}`;
  return row(
    summary.name,
    summary.median.toFixed(1),
    range(summary.lowerQuartile, summary.upperQuartile),
    range(summary.min, summary.max),
    String(summary.runs),
  );
}

function goalLine(goal: Goal): string {
  const verdict = `${goal.kind} ${goal.limitMs} ms: ${isMet(goal) ? "met" : "MISSED"}`;
  return `  ${goal.what}: ${goal.ms.toFixed(1)} ms (${verdict})`;
}

export function describeResult({ title, summaries, goals }: Result): string {
  const heading = row("ms", "median", "middle half", "range", "runs");
  return [title, heading, ...summaries.map(summaryRow), ...goals.map(goalLine)].join("\n");
}
