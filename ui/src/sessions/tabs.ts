import type { Session } from "../api/generated";

/** Its position, which only its own machine keeps apart from others. */
export function seatOf({ machine, position }: Session): string {
  return machine === undefined ? String(position) : `${machine}/${position}`;
}

/**
 * Gives each session the id of its tab. That is its seat, which a restart hands on, so the new
 * session has the old one's place whoever restarted it, and even while the window was closed.
 */
export function sessionTabs(sessions: Session[]): Map<string, Session> {
  const tabs = new Map<string, Session>();
  for (const session of sessions) {
    const tab = `session:${seatOf(session)}`;
    // Two share a seat in the middle of a restart, or if a closed one was restarted twice.
    tabs.set(tabs.has(tab) ? `${tab}:${session.id}` : tab, session);
  }
  return tabs;
}

export function tabOf(tabs: Map<string, Session>, { id }: Session): string | undefined {
  return [...tabs].find(([, session]) => session.id === id)?.[0];
}
