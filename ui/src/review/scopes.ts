// What each kind of diff is called, and what can be done in it.

import type { Diff, DiffScope, HunkAction } from "../api/generated";
import { clockTime } from "../design/time";

export const BASE: DiffScope = { kind: "base" };

export function scopeId(scope: DiffScope): string {
  if (scope.kind === "turn") return `turn ${scope.number}`;
  return scope.kind === "between" ? `between ${scope.from} ${scope.to}` : scope.kind;
}

const NAMES = {
  base: "All changes",
  reviewed: "Since I last reviewed",
  staged: "Staged",
  unstaged: "Not staged",
  between: "Between two snapshots",
};

export function scopeName(scope: DiffScope): string {
  return scope.kind === "turn" ? `Turn ${scope.number}` : NAMES[scope.kind];
}

/** It ends at the files as they are now, and starts where the task or the last review did. */
export const canFinish = ({ kind }: DiffScope) => kind === "base" || kind === "reviewed";

export function actionsIn(scope: DiffScope): HunkAction[] {
  if (scope.kind === "unstaged") return ["discard", "stage"];
  if (scope.kind === "staged") return ["unstage"];
  return canFinish(scope) ? ["discard"] : [];
}

export function whyEmpty(scope: DiffScope, { reviewed_at }: Diff): string {
  switch (scope.kind) {
    case "staged":
      return "Nothing is staged.";
    case "unstaged":
      return "There are no changes left to stage.";
    case "turn":
      return `Turn ${scope.number} changed no file.`;
    case "between":
      return "The two snapshots are the same.";
    default:
      return scope.kind === "reviewed" && reviewed_at !== null
        ? `Nothing has changed since your review at ${clockTime(reviewed_at)}.`
        : "This task has no changes to review.";
  }
}
