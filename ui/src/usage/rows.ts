// A report's breakdowns, as rows of a table.

import type { Agent, NamedUsage, Usage, UsageReport } from "../api/generated";

export const GROUPINGS = [
  { value: "project", label: "Project" },
  { value: "task", label: "Task" },
  { value: "agent", label: "Agent" },
  { value: "model", label: "Model" },
] as const;

export type Grouping = (typeof GROUPINGS)[number]["value"];

/** Limits a report to one project, task or agent. */
export interface Narrowing {
  by: Exclude<Grouping, "model">;
  id: string;
  name: string;
}

export interface Row {
  key: string;
  name: string;
  usage: Usage;
  narrowing?: Narrowing;
}

/** How many tasks a report lists. */
export const MOST_TASKS = 200;

/** The dearest first, then the unpriced by their calls. */
export function rowsOf(report: UsageReport, grouping: Grouping, agents: Agent[]): Row[] {
  return unsorted(report, grouping, agents).toSorted(
    (a, b) => (b.usage.cost_usd ?? 0) - (a.usage.cost_usd ?? 0) || b.usage.calls - a.usage.calls,
  );
}

function unsorted(report: UsageReport, by: Grouping, agents: Agent[]): Row[] {
  switch (by) {
    case "project":
      return report.by_project.map((each) => namedRow(by, each));
    case "task":
      return report.by_task.map((each) => namedRow(by, each));
    case "agent":
      return Object.entries(report.by_agent).map(([id, usage]) =>
        namedRow(by, { id, name: agents.find(({ name }) => name === id)?.label ?? id, usage }),
      );
    case "model":
      return Object.entries(report.by_model).map(([name, usage]) => ({ key: name, name, usage }));
  }
}

function namedRow(by: Narrowing["by"], { id, name, usage }: NamedUsage): Row {
  if (id === null) return { key: name ?? "", name: name ?? `Outside any ${by}`, usage };
  const shown = name ?? `A removed ${by}`;
  return { key: id, name: shown, usage, narrowing: { by, id, name: shown } };
}

/** Those with the most unpriced calls first. */
export function unpricedModels({ by_model }: UsageReport): string[] {
  return Object.entries(by_model)
    .filter(([, usage]) => usage.unpriced_calls > 0)
    .toSorted(([, a], [, b]) => b.unpriced_calls - a.unpriced_calls)
    .map(([model]) => model);
}
