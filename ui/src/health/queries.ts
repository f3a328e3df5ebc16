import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";
import { inTurn } from "../api/inTurn";
import { queryClient } from "../api/queries";

const EVERY_MS = 3000;

/** The core measures only when asked. The interval rests while the page is hidden. */
export const healthQuery = queryOptions({
  queryKey: ["health"],
  queryFn: inTurn(() => call("health.get", {})),
  refetchInterval: EVERY_MS,
  staleTime: 0,
  gcTime: 0,
});

/** This and the next walk the disk, so they are asked on opening and on request. */
export const diskQuery = queryOptions({
  queryKey: ["disk", "use"],
  queryFn: inTurn(() => call("health.disk", {})),
  gcTime: 0,
});

export const previewQuery = queryOptions({
  queryKey: ["disk", "reclaimable"],
  queryFn: inTurn(() => call("upkeep.run", { dry_run: true })),
  gcTime: 0,
});

export function measureAgain(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: healthQuery.queryKey });
}
