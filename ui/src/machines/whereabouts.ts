import { queryClient, sessionsQuery } from "../api/queries";

/** Undefined for a session on this machine. */
export function machineOfSession(session: string): string | undefined {
  return queryClient.getQueryData(sessionsQuery.queryKey)?.find(({ id }) => id === session)
    ?.machine;
}
