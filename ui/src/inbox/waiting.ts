// Who needs the user, and in which order.

import type { Session } from "../api/generated";

export function needsUser({ activity }: Session): boolean {
  return activity.needs_user_since !== null && activity.snoozed_until === null;
}

export const isSnoozed = ({ activity }: Session) => activity.snoozed_until !== null;

function byWait(a: Session, b: Session): number {
  const since = ({ activity }: Session) => activity.needs_user_since ?? 0;
  return since(a) - since(b) || a.position - b.position;
}

/** The longest wait first. */
export function waitingOf(sessions: Session[]): Session[] {
  return sessions.filter(needsUser).toSorted(byWait);
}

/**
 * Whoever has waited longest, other than the session in front. Straight after a jump it is the
 * next in line instead, wrapping round. `last` is that jump's session as it was then, since being
 * looked at may have taken it out of the inbox.
 */
export function nextInLine(
  waiting: Session[],
  inFront: string | undefined,
  last: Session | undefined,
): Session | undefined {
  const others = waiting.filter(({ id }) => id !== inFront);
  const behind = last && last.id === inFront && others.find((other) => byWait(other, last) > 0);
  return behind || others[0] || waiting[0];
}

/**
 * The ids of the rows. While they are `held` under the pointer, none leaves or moves and newcomers
 * go last. Returns the same array if nothing changes.
 */
export function nextRows(rows: string[], waiting: string[], held: boolean): string[] {
  const next = held ? [...new Set([...rows, ...waiting])] : waiting;
  return next.length === rows.length && next.every((id, i) => id === rows[i]) ? rows : next;
}
