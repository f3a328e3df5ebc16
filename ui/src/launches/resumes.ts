import { call } from "../api/call";
import { isLinkDown, toApiError } from "../api/errors";
import type { Session, Size } from "../api/generated";
import { queryClient, refresh, sessionsQuery } from "../api/queries";
import { showFailure } from "../toasts/show";
import { currentLaunches } from "./queue";
import { launchOf } from "./status";

/** The resumes that this window has asked for, each until its call returns. */
const asked = new Set<{ session: string; isCancelled: boolean }>();

/** Answers once there has been room; with nothing if it was cancelled, halted or closed first. */
export async function resumeInTurn(old: Session, size?: Size): Promise<Session | undefined> {
  const request = { session: old.id, isCancelled: false };
  asked.add(request);
  try {
    return await call("session.resume", { session: old.id, size });
  } catch (thrown) {
    if (request.isCancelled || (await onlyEndedTheWait(old, thrown))) return undefined;
    throw thrown;
  } finally {
    asked.delete(request);
  }
}

/** They stay as they are, and can be resumed later. */
export async function cancelResumes(sessions: Session[]): Promise<void> {
  // The last first, so that none moves up and starts.
  const ids = sessions.map(({ id }) => id).toReversed();
  for (const request of asked) request.isCancelled ||= ids.includes(request.session);
  try {
    for (const subject of ids) await call("launch.cancel", { subject });
  } catch (error) {
    showFailure("Could not cancel the resume", error);
  }
  await refresh(["launches"]);
}

/** Whether a resume failed only because the queue halted, or its session was closed. */
async function onlyEndedTheWait(session: Session, thrown: unknown): Promise<boolean> {
  const { kind } = toApiError(thrown);
  const isQueued = () => launchOf(currentLaunches(), session) !== undefined;
  if (isLinkDown(thrown)) return isQueued();
  if (kind !== "conflict") return false;
  await refresh(["launches", "sessions"]);
  const open = queryClient.getQueryData(sessionsQuery.queryKey);
  return isQueued() || !open?.some(({ id }) => id === session.id);
}
