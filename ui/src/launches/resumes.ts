import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Session } from "../api/generated";
import { queryClient, refresh, sessionsQuery } from "../api/queries";
import { showFailure } from "../toasts/show";
import { currentLaunches } from "./queue";
import { launchOf } from "./status";

/** Each until the queue has been read again without it. */
const cancelling = new Set<string>();

/** They stay as they are, and can be resumed later. */
export async function cancelResumes(sessions: Session[]): Promise<void> {
  // The last first, so that none moves up and starts.
  const ids = sessions.map(({ id }) => id).toReversed();
  for (const id of ids) cancelling.add(id);
  try {
    for (const subject of ids) await call("launch.cancel", { subject });
  } catch (error) {
    showFailure("Could not cancel the resume", error);
  }
  await refresh(["launches"]);
  for (const id of ids) cancelling.delete(id);
}

/** Whether a resume failed only because it was cancelled or halted, or its session was closed. */
export async function onlyEndedTheWait(session: Session, thrown: unknown): Promise<boolean> {
  const { kind } = toApiError(thrown);
  const isQueued = () => launchOf(currentLaunches(), session) !== undefined;
  if (kind === "disconnected") return isQueued();
  if (kind !== "conflict") return false;
  if (cancelling.has(session.id)) return true;
  await refresh(["launches", "sessions"]);
  const open = queryClient.getQueryData(sessionsQuery.queryKey);
  return isQueued() || !open?.some(({ id }) => id === session.id);
}
