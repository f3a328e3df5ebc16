import type { Kept, Session, Task } from "../api/generated";
import type { Status } from "../design/Status";
import { needsUser } from "../inbox/waiting";
import { sessionStatus } from "../sessions/status";

/** A failure must not hide behind a shell that is still open beside it. */
const MOST_URGENT_FIRST: (Status["tone"] | "unseen")[] = [
  "approval",
  "question",
  "sign_in",
  "failed",
  "stalled",
  "limited",
  "interrupted",
  "unseen",
  "working",
  "changing",
  "done",
  "idle",
  "unknown",
  "running",
  "finished",
];

function rank(session: Session): number {
  const { tone } = sessionStatus(session);
  return MOST_URGENT_FIRST.indexOf(tone === "done" && needsUser(session) ? "unseen" : tone);
}

const UNOPENED: Record<Exclude<Task["state"], "open">, Status> = {
  creating: { tone: "changing", word: "Creating" },
  missing: { tone: "failed", word: "Missing" },
  closing: { tone: "changing", word: "Closing" },
  closed: { tone: "kept", word: "Kept" },
};

export function taskStatus(task: Task, sessions: Session[]): Status {
  if (task.state !== "open") return UNOPENED[task.state];
  const own = sessions.filter((session) => session.task === task.id);
  const [urgent] = own.toSorted((a, b) => rank(a) - rank(b));
  if (!urgent) return { tone: "quiet", word: "Empty" };
  const degraded = own.some((session) => sessionStatus(session).degraded);
  return { ...sessionStatus(urgent), degraded };
}

export function keptBecause({ reason }: Kept): string {
  return `The worktree was kept because ${reason.replace(/\.$/, "")}.`;
}
