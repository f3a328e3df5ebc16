import type { Kept, Session, Task } from "../api/generated";
import type { Status } from "../design/Status";
import { sessionStatus } from "../sessions/status";

/** A failure must not hide behind a shell that is still open beside it. */
const MOST_TELLING_FIRST: Status["tone"][] = ["failed", "interrupted", "running", "finished"];

const UNOPENED: Record<Exclude<Task["state"], "open">, Status> = {
  creating: { tone: "changing", word: "Creating" },
  closing: { tone: "changing", word: "Closing" },
  closed: { tone: "kept", word: "Kept" },
};

export function taskStatus(task: Task, sessions: Session[]): Status {
  if (task.state !== "open") return UNOPENED[task.state];
  const statuses = sessions.filter((session) => session.task === task.id).map(sessionStatus);
  const rank = ({ tone }: Status) => MOST_TELLING_FIRST.indexOf(tone);
  return statuses.toSorted((a, b) => rank(a) - rank(b))[0] ?? { tone: "quiet", word: "Empty" };
}

export function keptBecause({ reason }: Kept): string {
  return `The worktree was kept because ${reason.replace(/\.$/, "")}.`;
}
