import type { Gauge, Health, Job } from "../api/generated";

export const PAGES = ["Overview", "Tasks", "Berth", "Upkeep"] as const;

export type HealthPage = (typeof PAGES)[number];

export const isOver = ({ value, bound }: Gauge) => value !== null && value > bound;

export function isFailing({ last }: Job): boolean {
  return !!last && (["failed", "timed_out"].includes(last.result) || last.failures.length > 0);
}

/** Whether each page has something that the user should look at. */
export function troubleIn(health: Health): Record<HealthPage, boolean> {
  const { checks, incidents, strays, gauges, jobs } = health;
  return {
    Overview:
      checks.some(({ verdict }) => verdict === "failed") || incidents.some((each) => !each.is_seen),
    Tasks: strays.some(({ is_shared }) => !is_shared),
    Berth: gauges.some(isOver),
    Upkeep: jobs.some(isFailing),
  };
}
