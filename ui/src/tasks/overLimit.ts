import type { Incident, Session } from "../api/generated";

/** Whether Berth ended this session because its task had passed a limit. */
export function wasOverLimit(session: Session, incidents: Incident[]): boolean {
  const ended = ({ kind, task, at }: Incident) =>
    kind === "task_stopped" && task === session.task && at >= session.created_at;
  return session.stopped && incidents.some(ended);
}
