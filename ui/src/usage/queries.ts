import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";
import type { UsageFilter, UsageReport } from "../api/generated";

export interface Answer {
  /** What was asked: an answer stays on show until the next one arrives. */
  filter: UsageFilter;
  report: UsageReport;
}

export const usageQuery = (filter: UsageFilter) =>
  queryOptions({
    queryKey: ["usage", "report", filter],
    queryFn: async (): Promise<Answer> => ({ filter, report: await call("usage.get", { filter }) }),
    placeholderData: keepPreviousData,
  });
