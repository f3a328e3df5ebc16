import type { Session } from "../api/generated";

/**
 * Gives each session the id of its tab. That is its position, which a restart hands on, so the new
 * session has the old one's place whoever restarted it, and even while the window was closed.
 */
export function sessionTabs(sessions: Session[]): Map<string, Session> {
  const tabs = new Map<string, Session>();
  for (const session of sessions) {
    const tab = `session:${session.position}`;
    // Two share a position in the middle of a restart, or if a closed one was restarted twice.
    tabs.set(tabs.has(tab) ? `${tab}:${session.id}` : tab, session);
  }
  return tabs;
}

export function tabOf(tabs: Map<string, Session>, { id }: Session): string | undefined {
  return [...tabs].find(([, session]) => session.id === id)?.[0];
}
