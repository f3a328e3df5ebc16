import type { ApiError, ClosedTask, RemovalPlan } from "../api/generated";
import { count, sentence } from "../design/wording";
import { useSettingsOn } from "../machines/settings";
import { describeStop } from "../sessions/status";
import { keptBecause } from "./status";

/** Completes "it can be restored ...". */
export function useRestorableSpan(machine?: string): string {
  const days = useSettingsOn(machine, ({ upkeep }) => upkeep.removed_days);
  return days === 0 ? "only until upkeep next runs" : `for ${count(days, "day")}`;
}

/** What the user has chosen in the dialog. */
export interface Closing {
  keep: boolean;
  deleteBranch: boolean;
  skipTeardown: boolean;
  /** Its open descendants. The core refuses if it has any and this is not said. */
  closeChildren?: boolean;
}

export interface FailedClosing {
  choices: Closing;
  error: ApiError;
}

export const REMOVING: Closing = { keep: false, deleteBranch: false, skipTeardown: false };

/** The work that exists only in the task, or nothing if there is none. */
export function describeUnsaved({ uncommitted, unlanded }: RemovalPlan): string | undefined {
  const work = [
    uncommitted > 0 && count(uncommitted, "uncommitted file"),
    unlanded > 0 && count(unlanded, "unlanded commit"),
  ].filter(Boolean);
  return work.length > 0 ? work.join(" and ") : undefined;
}

/** What closing a task did. It is a warning if anything did not go as the user asked. */
export function describeClosing(closed: ClosedTask, { deleteBranch }: Closing) {
  const { task, report } = closed;
  const warn = report.survivors.length > 0 || task.kept?.by_user === false || task.notes.length > 0;
  const folder = describeFolder(closed, deleteBranch);
  return { lines: [...folder, ...task.notes.map(sentence), ...describeStop(report)], warn };
}

function describeFolder({ task, dropped }: ClosedTask, deleteBranch: boolean): string[] {
  if (task.in_place) return ["The project's folder is untouched."];
  if (task.kept) return [keptBecause(task.kept), task.worktree];
  return [
    `Its worktree was removed.${task.branch && !deleteBranch ? ` The branch ${task.branch} stays.` : ""}`,
    ...(dropped.length > 0 ? [`Dropped: ${dropped.join(", ")}`] : []),
  ];
}
