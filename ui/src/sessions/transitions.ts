import { create } from "zustand";
import type { Session } from "../api/generated";
import type { Status } from "../design/Status";
import { sessionStatus } from "./status";

export interface Transition {
  session: Session;
  word: "Closing" | "Restarting" | "Resuming";
}

/** The sessions that this window is closing, restarting or resuming, each until its call returns. */
export const useTransitions = create<Transition[]>(() => []);

/** Runs `work` unless the session is already on its way out. */
export async function during<Result>(
  transition: Transition,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const { id } = transition.session;
  if (useTransitions.getState().some(({ session }) => session.id === id)) return undefined;
  useTransitions.setState((all) => [...all, transition], true);
  try {
    return await work();
  } finally {
    useTransitions.setState((all) => all.filter((other) => other !== transition), true);
  }
}

export function useSessionStatus(session: Session): Status {
  const word = useTransitions((all) => all.find((one) => one.session.id === session.id)?.word);
  return word ? { tone: "changing", word } : sessionStatus(session);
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
      other.position === old.position &&
      other.created_at > old.created_at;
    const rest = listed.filter((other) => !replaces(other));
    return rest.some(({ id }) => id === old.id) ? rest : [...rest, old];
  }, sessions);
}
