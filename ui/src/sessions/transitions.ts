import { create } from "zustand";
import type { Session } from "../api/generated";
import type { Status } from "../design/Status";
import { currentLaunches, useLaunches } from "../launches/queue";
import { launchOf, launchStatus } from "../launches/status";
import { awayOf } from "../machines/absence";
import { sessionStatus } from "./status";
import { seatOf } from "./tabs";

export interface Transition {
  session: Session;
  word: "Closing" | "Restarting" | "Resuming" | "Starting";
}

/** The sessions that this window is closing, restarting or resuming, each until its call returns. */
export const useTransitions = create<Transition[]>(() => []);

/** A resume that waits in the queue has not begun, so it neither shows nor stands in the way. */
function underWay(all: Transition[], { id }: Session, isQueued: boolean): Transition | undefined {
  return all.findLast(
    ({ session, word }) => session.id === id && !(isQueued && word === "Resuming"),
  );
}

/** Runs `work` unless the session is already on its way out. */
export async function during<Result>(
  transition: Transition,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const isQueued = launchOf(currentLaunches(), transition.session) !== undefined;
  if (underWay(useTransitions.getState(), transition.session, isQueued)) return undefined;
  useTransitions.setState((all) => [...all, transition], true);
  try {
    return await work();
  } finally {
    useTransitions.setState((all) => all.filter((other) => other !== transition), true);
  }
}

export function useSessionStatus(session: Session): Status {
  const queued = launchStatus(launchOf(useLaunches(), session));
  const word = useTransitions((all) => underWay(all, session, queued !== undefined)?.word);
  if (word) return { tone: "changing", word };
  return awayOf(session) ?? queued ?? sessionStatus(session);
}

/**
 * Holds each such session's tab in place until its call returns. A restart would otherwise flash
 * a neighbouring tab, or two copies, between the old session going and the new one coming.
 */
export function withTransitions(sessions: Session[], transitions: Transition[]): Session[] {
  return transitions.reduce((listed, { session: old, word }) => {
    const replaces = (other: Session) =>
      word !== "Closing" &&
      other.task === old.task &&
      seatOf(other) === seatOf(old) &&
      other.created_at > old.created_at;
    const rest = listed.filter((other) => !replaces(other));
    return rest.some(({ id }) => id === old.id) ? rest : [...rest, old];
  }, sessions);
}
