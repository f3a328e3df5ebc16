import { useQuery } from "@tanstack/react-query";
import type { Incident, IncidentKind } from "../api/generated";
import { incidentsQuery, queryClient } from "../api/queries";

const NONE: Incident[] = [];

export const useIncidents = () => useQuery(incidentsQuery).data ?? NONE;

export const currentIncidents = () => queryClient.getQueryData(incidentsQuery.queryKey) ?? NONE;

export const TITLES: Record<IncidentKind, string> = {
  core_restarted: "Berth's core restarted",
  host_lost: "Work was interrupted",
  session_recovered: "A session was recovered",
  storage_failed: "Berth could not save",
  database_restored: "The database was restored",
  message_set_aside: "A message was set aside",
  task_stopped: "A task was stopped",
  launches_halted: "The queue needs you",
  job_parked: "An upkeep job keeps failing",
};

export const unseenOf = (incidents: Incident[]) => incidents.filter(({ is_seen }) => !is_seen);

/** The same when it happens again. */
export function identify({ machine, kind, task, session, text }: Incident): string {
  return [machine, kind, task, session, text].join(" ");
}
