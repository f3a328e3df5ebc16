// What is said about the state that git is in.

import type { Distance, GitStatus } from "../../api/generated";
import { count } from "../../design/wording";

const RESOLVE = "Resolve each and `git add` it";

/** Each is a cause and a remedy. */
export function warningsOf({ branch, head, operation, conflicted }: GitStatus): string[][] {
  const conflicts = conflicted.length > 0 && `a conflict in ${count(conflicted.length, "file")}`;
  // A rebase or a bisect detaches HEAD by itself, and puts it back.
  if (operation !== null) {
    const cause = `A ${operation} is in progress${conflicts ? `, with ${conflicts}` : ""}.`;
    return [[cause, remedyFor(operation, conflicted.length > 0)]];
  }
  const detached = [
    `HEAD is detached at \`${head?.slice(0, 7)}\`, so a commit would be on no branch.`,
    "Go back to a branch with `git switch`.",
  ];
  return [
    ...(branch === null ? [detached] : []),
    ...(conflicts ? [[`There is ${conflicts}.`, `${RESOLVE}.`]] : []),
  ];
}

function remedyFor(operation: string, hasConflicts: boolean): string {
  if (operation === "bisect") return "End it with `git bisect reset`.";
  const finish = `\`git ${operation} --continue\`, or give up with \`git ${operation} --abort\`.`;
  return hasConflicts ? `${RESOLVE}, then run ${finish}` : `Go on with ${finish}`;
}

export function describeUpstream(upstream: Distance | null): string {
  if (!upstream) return "This branch has no upstream yet";
  const { name, ahead, behind } = upstream;
  return `${count(ahead, "commit")} ahead of ${name}, and ${behind} behind`;
}
