import type { ClosedTask } from "../api/generated";
import { describeStop } from "../sessions/status";
import { keptBecause } from "./status";

/** What closing a task did. It is a warning if anything stayed that the user wanted gone. */
export function describeClosing({ task, report }: ClosedTask): { lines: string[]; warn: boolean } {
  const warn = report.survivors.length > 0 || task.kept?.by_user === false;
  return { lines: [...describeFolder(task), ...describeStop(report)], warn };
}

function describeFolder({ in_place, kept, worktree, branch }: ClosedTask["task"]): string[] {
  if (in_place) return ["The project's folder is untouched."];
  if (kept) return [keptBecause(kept), worktree];
  return [`Its worktree was removed.${branch ? ` The branch ${branch} stays.` : ""}`];
}
