// How budgets stand, and the words for it.

import type { Budget, BudgetScope, BudgetState, Task } from "../api/generated";
import { onMachine } from "../machines/standing";
import { costText, dollars } from "../usage/money";
import { amountText } from "./amount";

export interface Alarm {
  state: Exclude<BudgetState, "within">;
  text: string;
}

export const OVERSHOOT =
  "Usage is read at each tool call, and every 2 seconds in a turn. A turn can pass a limit by the model calls under way or finished in those 2 seconds: one for each agent and subagent. Unpriced calls count for nothing.";

/** What a budget's spending covers. */
export const SPANS: Record<BudgetScope, string> = {
  day: "today",
  project: "this month",
  task: "in all",
};

export const keyOf = ({ scope, id, machine }: Budget) => onMachine(`${scope} ${id}`, machine);

export function spentText({ spent_usd, unpriced_calls }: Budget): string {
  return costText({ cost_usd: spent_usd, unpriced_calls });
}

/** What its field holds: nothing while a default from the settings applies. */
export function ownLimitText({ scope, limit_usd, is_own_limit }: Budget): string {
  return limit_usd !== null && (is_own_limit || scope === "day") ? `$${amountText(limit_usd)}` : "";
}

export function titleOf({ scope, name, machine }: Budget): string {
  return onMachine(scope === "day" ? "Today's budget" : `The budget of “${name}”`, machine);
}

/** Today's spending on every machine. Each has its own limit, so several together have none. */
export function wholeDay(budgets: Budget[]): Budget | undefined {
  const [first, ...others] = budgets.filter(({ scope }) => scope === "day");
  return (
    first &&
    others.reduce(
      (sum, day) => ({
        ...sum,
        spent_usd: sum.spent_usd + day.spent_usd,
        unpriced_calls: sum.unpriced_calls + day.unpriced_calls,
        limit_usd: null,
      }),
      first,
    )
  );
}

export function ofLimit({ limit_usd }: Budget): string {
  return limit_usd === null ? "" : ` of ${dollars(limit_usd)}`;
}

export function usedText(budget: Budget): string {
  return spentText(budget) + ofLimit(budget);
}

/** The worst state among all budgets, or nothing if all are within their limits. */
export function summarise(budgets: Budget[]): Alarm | undefined {
  const state = budgets.some((each) => each.state === "spent") ? "spent" : "warning";
  const { length } = budgets.filter((each) => each.state === state);
  if (length === 0) return undefined;
  const subject = length === 1 ? "Budget" : `${length} budgets`;
  return { state, text: `${subject} ${state === "spent" ? "spent" : "nearly spent"}` };
}

const NARROWEST_FIRST: BudgetScope[] = ["task", "project", "day"];

/** The budgets that hold a task back, or soon will: the spent ones first. */
export function pressingOn(
  budgets: Budget[],
  task?: Pick<Task, "id" | "project">,
  ancestors: string[] = [],
  machine?: string,
): Budget[] {
  const ids: Record<BudgetScope, (string | null | undefined)[]> = {
    day: [null],
    project: [task?.project],
    task: [task?.id, ...ancestors],
  };
  const rank = ({ state, scope }: Budget) =>
    NARROWEST_FIRST.indexOf(scope) + (state === "spent" ? 0 : NARROWEST_FIRST.length);
  return budgets
    .filter((budget) => budget.machine === machine)
    .filter(({ state, scope, id }) => state !== "within" && ids[scope].includes(id))
    .toSorted((a, b) => rank(a) - rank(b));
}
