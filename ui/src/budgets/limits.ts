// Editing a budget's limit.

import { call } from "../api/call";
import type { Budget } from "../api/generated";
import { queryClient } from "../api/queries";
import { useSettingsOn } from "../machines/settings";
import { dollars } from "../usage/money";
import { parseDollars } from "./amount";
import { budgetsQuery } from "./queries";

/** No text takes the limit away. Resolves once the list shows it, or rejects with an `ApiError`. */
export async function setLimit({ scope, id, machine }: Budget, typed: string): Promise<void> {
  const limit_usd = typed.trim() ? parseDollars(typed) : null;
  await call("budget.set", { scope, id: id ?? undefined, limit_usd }, machine);
  await queryClient.invalidateQueries({ queryKey: budgetsQuery.queryKey });
}

/** The limit from the settings that applies when a budget has none of its own. */
export function useDefaultLimit({ scope, machine }: Budget): number | null {
  return useSettingsOn(machine, ({ budgets }) =>
    scope === "day" ? null : budgets[`${scope}_usd`],
  );
}

export function emptyLimitText(usual: number | null): string {
  return usual === null ? "No limit" : `${dollars(usual)} default`;
}
