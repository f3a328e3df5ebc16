import type { Usage, UsageReport } from "../api/generated";

/** Below this, a difference of two sums is only their rounding. */
const NOISE_USD = 1e-9;

export interface Part {
  name: string;
  usage: Pick<Usage, "calls" | "unpriced_calls" | "cost_usd">;
  isCurrent: boolean;
}

/** This machine's part, which is what the others leave of the totals, and then theirs. */
export function partsOf({ totals, machines = [] }: UsageReport): Part[] {
  if (machines.length === 0) return [];
  const rest = (key: keyof Part["usage"]) =>
    machines.reduce((left, { usage }) => left - (usage[key] ?? 0), totals[key] ?? 0);
  const cost_usd = rest("cost_usd") < NOISE_USD ? 0 : rest("cost_usd");
  const own = { calls: rest("calls"), unpriced_calls: rest("unpriced_calls"), cost_usd };
  return [
    { name: "This machine", usage: own, isCurrent: true },
    ...machines.map(({ machine, usage, is_current }) => ({
      name: machine,
      usage,
      isCurrent: is_current,
    })),
  ];
}
