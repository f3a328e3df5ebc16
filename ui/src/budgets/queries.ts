import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";

export const budgetsQuery = queryOptions({
  queryKey: ["usage", "budgets"],
  queryFn: () => call("budget.list", {}),
});
