// Where a task stands on its way to its base: what blocks it, and what to do next.

import { isInTurn } from "../activity/states";
import { isAgent } from "../agents/availability";
import type { GitStatus, Landing, Session, Task, WorktreeStatus } from "../api/generated";
import type { Status } from "../design/Status";
import { count, describeError } from "../design/wording";

export type Step =
  | "review"
  | "land"
  | "land_again"
  | "watch"
  | "output"
  | "cancel"
  | "hand_back"
  | "undo"
  | "close"
  | "unlock";

export interface Standing {
  tone: Status["tone"];
  title: string;
  details: string[];
  /** The one to suggest. */
  next?: Step;
  others?: Step[];
  /** A landing cannot start now. */
  blocked?: true;
}

export interface Circumstances {
  task: Task;
  /** Undefined until it has arrived. */
  status: WorktreeStatus | undefined;
  /** The task's own. */
  sessions: Session[];
}

const MOST_NAMED = 3;
const CHOOSE_BASE = "Choose the branch to land it on.";

export function nameSome(files: string[]): string {
  const rest = files.length - MOST_NAMED;
  return files.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function isUnderWay(landing: Landing | null): boolean {
  return ["queued", "merging", "checking"].includes(landing?.state ?? "");
}

/** It has landed, and nothing has been done in it since. */
export function isLanded({ landing, changes }: Task): boolean {
  return landing?.state === "landed" && !changes?.files;
}

export function canHandBack(landing: Landing | null): boolean {
  return landing?.state === "conflicted" || landing?.state === "check_failed";
}

export function standingOf(circumstances: Circumstances): Standing {
  const { task, status } = circumstances;
  const { landing } = task;
  if (landing && isUnderWay(landing)) return progress(landing, circumstances.sessions);
  if (status?.error) return blocked("Git cannot read this task", describeError(status.error));
  if (!status?.git) return { tone: "changing", title: "Looking at the task…", details: [] };
  const { git } = status;
  return blocker(git) ?? failure(circumstances, git) ?? readiness(task, git);
}

function progress({ state, into, check }: Landing, sessions: Session[]): Standing {
  const base = into ?? "its base";
  const title =
    (state === "queued" && "Waiting for its turn to land") ||
    (state === "merging" ? `Merging with ${base}…` : `Checking it on top of ${base}…`);
  const canWatch = state === "checking" && sessions.some(({ id }) => id === check);
  const others: Step[] = canWatch ? ["watch", "cancel"] : ["cancel"];
  return { tone: "working", title, details: [], others, blocked: true };
}

function blocked(title: string, details: string[], next?: Step): Standing {
  return { tone: "stalled", title, details, next, blocked: true };
}

function blocker({ operation, conflicted, branch, locked_since }: GitStatus): Standing | undefined {
  const conflicts = conflicted.length > 0 ? [`Unresolved: ${nameSome(conflicted)}`] : [];
  if (locked_since !== null) {
    const advice = "If no git command is running here, remove the lock, which blocks commits.";
    return blocked("Git has left a lock", [advice], "unlock");
  }
  if (operation) {
    const advice = "Finish or abort it in a terminal before landing.";
    return blocked(`A ${operation} is in progress`, [...conflicts, advice]);
  }
  if (conflicts.length > 0) return blocked("Conflicts are unresolved", conflicts);
  if (branch === null) return blocked("HEAD is detached", ["Switch to a branch before landing."]);
  return undefined;
}

function failure({ task, sessions }: Circumstances, { base }: GitStatus): Standing | undefined {
  const { landing } = task;
  if (landing?.state === "failed" && !hasWorkedSince(landing, sessions)) {
    const details = [...causeOf(landing), ...(base ? [] : [CHOOSE_BASE])];
    const title = "It did not land";
    return { tone: "failed", title, details, next: "land_again", others: ["review"] };
  }
  if (!landing || !canHandBack(landing)) return undefined;
  // The branch has taken its base in since, whoever did that.
  const hasBase = base?.name === landing.into && base.behind === 0;
  return landing.state === "conflicted" && hasBase ? undefined : setback(landing, sessions);
}

function setback(landing: Landing, sessions: Session[]): Standing {
  const conflict = landing.state === "conflicted";
  const title = conflict ? `It conflicts with ${landing.into}` : "Its checks failed";
  if (hasWorkedSince(landing, sessions)) {
    return {
      tone: "idle",
      title: "The agent has worked on it since",
      details: [`Last time: ${title.replace(/^I/, "i")}.`],
      next: "land_again",
      others: ["review"],
    };
  }
  const details = conflict
    ? [nameSome(landing.conflicts), `Merge ${landing.into} into the task to resolve it.`]
    : causeOf(landing).slice(0, 1);
  const output: Step[] = sessions.some(({ id }) => id === landing.check) ? ["output"] : [];
  const [next, other] = sessions.some(mayBeAgent)
    ? (["hand_back", "land_again"] as const)
    : (["land_again", "hand_back"] as const);
  return { tone: "failed", title, details, next, others: [...output, other] };
}

/** A plain command that has had a turn may be an agent that Berth does not know. */
function mayBeAgent(session: Session): boolean {
  return isAgent(session) || (session.agent === null && session.activity.last_turn !== null);
}

function hasWorkedSince({ created_at, check }: Landing, sessions: Session[]): boolean {
  return sessions
    .filter((session) => session.id !== check && mayBeAgent(session))
    .some(({ activity }) => (activity.last_turn?.ended_at ?? 0) > created_at);
}

/** Without the blank lines of git's advice, for which the panel has no room. */
function causeOf({ error }: Landing): string[] {
  return error ? describeError(error).map((text) => text.replaceAll(/\n\s*\n/g, "\n")) : [];
}

function readiness(task: Task, { base, staged, unstaged }: GitStatus): Standing {
  const { landing, changes } = task;
  const isDirty = staged + unstaged > 0;
  if (isLanded(task) && !isDirty) {
    const title = `Landed on ${landing?.into}`;
    return { tone: "done", title, details: [], next: "close", others: ["undo"], blocked: true };
  }
  if (!base) {
    return { tone: "idle", title: "It has no base branch", details: [CHOOSE_BASE], next: "land" };
  }
  if (!isDirty && !changes?.files && base.ahead === 0) {
    return { tone: "quiet", title: "Nothing to land yet", details: [], blocked: true };
  }
  const facts = [
    base.ahead > 0 && count(base.ahead, "commit"),
    isDirty && "uncommitted changes",
    base.behind > 0 && `${base.behind} behind`,
  ].filter((fact) => fact !== false);
  const clashes = task.clashes.find((clash) => clash.task === null);
  return {
    tone: clashes ? "stalled" : "idle",
    title: clashes ? `It will conflict with ${base.name}` : `Ready to land on ${base.name}`,
    details: [
      clashes ? nameSome(clashes.files) : facts.join(", ").replace(/^u/, "U"),
      ...(landing ? lastTime(landing) : []),
    ],
    next: "land",
    others: ["review"],
  };
}

function lastTime({ state, error }: Landing): string[] {
  if (state === "undone") return ["Its landing was undone."];
  if (state === "failed") return ["Its last landing failed."];
  if (state !== "cancelled") return [];
  return error ? describeError(error).slice(0, 1) : ["Its landing was cancelled."];
}

/** What does not block a landing, and is better known before one. */
export function warningsOf({ task, sessions }: Circumstances, tasks: Task[]): string[] {
  if (isLanded(task) || !task.changes?.files) return [];
  const clashes = task.clashes.flatMap(({ task: id, files }) => {
    const other = tasks.find((each) => each.id === id);
    return other ? [`Conflicts with “${other.name}” in ${nameSome(files)}`] : [];
  });
  const working = ({ agent, status, activity }: Session) =>
    status === "running" && isAgent({ agent }) && isInTurn(activity);
  return sessions.some(working) ? ["The agent is still in a turn", ...clashes] : clashes;
}
