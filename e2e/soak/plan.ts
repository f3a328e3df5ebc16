import type { UpkeepSettings } from "../../ui/src/api/generated.ts";
import type { Standard } from "./judge.ts";

export interface Plan extends Standard {
  days: number;
  /** For each agent, each day. */
  turns: number;
  /** In place of the defaults. */
  upkeep: Partial<UpkeepSettings>;
  /** A run that does less has failed. */
  least: { sessions: number; tasks: number; turns: number };
}

/** The longest retention is 30 days, so the upkeep that ends day 30 is the first to remove a day. */
export const FULL: Plan = {
  days: 90,
  turns: 9,
  upkeep: {},
  least: { sessions: 2000, tasks: 500, turns: 20_000 },
  steadyFrom: 30,
  daysCompared: 10,
  growth: { webview: 0.05, memory: 0.05, disk: 0.02 },
};

export const SHORT: Plan = {
  days: 13,
  turns: 1,
  upkeep: { turn_days: 2, turns_kept: 4, scrollback_days: 3, removed_days: 2 },
  least: { sessions: 300, tasks: 80, turns: 350 },
  steadyFrom: 5,
  daysCompared: 3,
  // In three minutes a webview is still compiling its scripts and filling its caches. A
  // session that runs slowly saves its output in more pieces, and two days of them vary by a tenth.
  growth: { webview: 0.2, memory: 0.1, disk: 0.15 },
};
