import type { Kept, QueuedLaunch, Session, Task } from "../api/generated";
import type { Status } from "../design/Status";
import { needsUser } from "../inbox/waiting";
import { isUnderWay } from "../landing/standing";
import { launchOf, launchStatus, QUEUED } from "../launches/status";
import { awayOf, isAway } from "../machines/absence";
import { sessionStatus } from "../sessions/status";
import { describeDamage } from "./damage";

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
  "queued",
  "done",
  "idle",
  "unknown",
  "running",
  "finished",
];

function rank(session: Session, { tone }: Status): number {
  return MOST_URGENT_FIRST.indexOf(tone === "done" && needsUser(session) ? "unseen" : tone);
}

const UNOPENED: Record<Exclude<Task["state"], "queued" | "open" | "missing">, Status> = {
  creating: { tone: "changing", word: "Creating" },
  closing: { tone: "changing", word: "Closing" },
  closed: { tone: "kept", word: "Kept" },
};

export function taskStatus(task: Task, sessions: Session[], launches: QueuedLaunch[] = []): Status {
  const away = awayOf(task);
  if (away) return away;
  const queued = (subject: Task | Session) => launchStatus(launchOf(launches, subject));
  if (task.state === "queued") return queued(task) ?? QUEUED;
  if (task.state !== "open" && task.state !== "missing") return UNOPENED[task.state];
  const own = sessions.filter((session) => session.task === task.id);
  const damage = describeDamage(task);
  if (damage) return { tone: "failed", word: damage.word };
  const stage = stageOf(task);
  if (stage && !own.some(needsUser)) return stage;
  const statusOf = (session: Session) => queued(session) ?? sessionStatus(session);
  const [urgent] = own.toSorted((a, b) => rank(a, statusOf(a)) - rank(b, statusOf(b)));
  if (!urgent) return { tone: "quiet", word: "Empty" };
  const degraded = own.some((session) => sessionStatus(session).degraded);
  return { ...statusOf(urgent), degraded };
}

function stageOf({ setup, landing }: Task): Status | undefined {
  if (isUnderWay(landing)) return { tone: "changing", word: "Landing" };
  if (!setup?.agent_waits) return undefined;
  if (setup.state === "failed") return { tone: "failed", word: "Setup failed" };
  return { tone: "changing", word: "Setting up" };
}

/** It is open, and its folder is sound and within reach. */
export function isWorkable(task: Task | undefined): task is Task & { state: "open" } {
  return task?.state === "open" && !task.damage && !isAway(task);
}

/** It has a branch and a worktree of its own to land from. */
export function canLand(task: Task | undefined): task is Task & { state: "open"; in_place: false } {
  return isWorkable(task) && !task.in_place;
}

export function canClose({ state }: Task): boolean {
  return state === "open" || state === "missing";
}

export function keptBecause({ reason, by_user }: Kept): string {
  if (by_user) return "Its worktree stays on disk until you release it.";
  return `The worktree was kept because ${reason.replace(/\.$/, "")}.`;
}
