import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";
import { inTurn } from "../api/inTurn";
import { queryClient } from "../api/queries";

const EVERY_MS = 3000;

/** Each machine's calls take their own turns, so that a slow one holds up no other. */
function inTurnOn<Answer>(ask: (machine: string | undefined) => Promise<Answer>) {
  const askers = new Map<string | undefined, ReturnType<typeof inTurn<Answer>>>();
  return (machine: string | undefined) => {
    const asker = askers.get(machine) ?? inTurn(() => ask(machine));
    askers.set(machine, asker);
    return asker;
  };
}

const measure = inTurnOn((machine) => call("health.get", {}, machine));
const measureDisk = inTurnOn((machine) => call("health.disk", {}, machine));
const preview = inTurnOn((machine) => call("upkeep.run", { dry_run: true }, machine));

/** The core measures only when asked. The interval rests while the page is hidden. */
export const healthQuery = (machine: string | undefined) =>
  queryOptions({
    queryKey: ["health", machine],
    queryFn: measure(machine),
    refetchInterval: EVERY_MS,
    staleTime: 0,
    gcTime: 0,
  });

/** This and the next walk the disk, so they are asked on opening and on request. */
export const diskQuery = (machine: string | undefined) =>
  queryOptions({
    queryKey: ["disk", "use", machine],
    queryFn: measureDisk(machine),
    gcTime: 0,
  });

export const previewQuery = (machine: string | undefined) =>
  queryOptions({
    queryKey: ["disk", "reclaimable", machine],
    queryFn: preview(machine),
    gcTime: 0,
  });

export function measureAgain(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["health"] });
}
