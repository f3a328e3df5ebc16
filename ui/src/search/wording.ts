import type { SearchResults, Session, SessionMatches } from "../api/generated";
import type { Status } from "../design/Status";
import { count } from "../design/wording";
import { onMachine } from "../machines/standing";
import { sessionStatus } from "../sessions/status";

export function sessionTitle({ session, task_name }: SessionMatches): string {
  const title = task_name === null ? session.name : `${task_name} › ${session.name}`;
  return onMachine(title, session.machine);
}

export function stateOf(session: Session): Status {
  return session.closed_at === null ? sessionStatus(session) : { tone: "kept", word: "Closed" };
}

export function summarise({ sessions, truncated }: SearchResults): string {
  if (sessions.length === 0) return "No matches";
  const total = sessions.reduce((sum, matches) => sum + matches.total, 0);
  const found = `${count(total, "line")} in ${count(sessions.length, "session")}`;
  return truncated ? `${found}. The list stops at its limit: type more to narrow it.` : found;
}

/** The end of what precedes a match. */
export function shortenLead(lead: string, longest: number): string {
  const characters = Array.from(lead.trimStart());
  return (characters.length > longest ? "…" : "") + characters.slice(-longest).join("");
}
