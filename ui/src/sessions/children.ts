import { isInTurn } from "../activity/states";
import type { Session, Task } from "../api/generated";
import { openDescendants } from "../tasks/family";

/** The tasks that a session has started in which, or below which, an agent has more to do. */
export function childrenAtWork(parent: Session, tasks: Task[], sessions: Session[]): Task[] {
  const busy = new Set(sessions.filter(isAtWork).map(({ task }) => task));
  const hasWork = ({ id, state, setup }: Task) =>
    state === "queued" || state === "creating" || setup?.agent_waits || busy.has(id);
  return tasks
    .filter((task) => task.parent?.session === parent.id && task.state !== "closed")
    .filter((child) => [child, ...openDescendants(child, tasks)].some(hasWork));
}

function isAtWork({ status, activity }: Session): boolean {
  const isAboutTo = activity.state === "starting" || activity.continues_at !== null;
  return status === "running" && (isAboutTo || isInTurn(activity));
}
