import type { Damage, Task } from "../api/generated";

interface Description {
  /** For its row. */
  word: string;
  title: string;
  lines: string[];
}

export function damageOf({ state, damage }: Task): Damage | null {
  if (state === "missing") return damage ?? "folder_missing";
  return state === "open" ? damage : null;
}

/** A task in place has no folder but the project's, and no branch to make one from. */
export function needsLocating(task: Task): boolean {
  const damage = damageOf(task);
  return damage === "repository_missing" || (damage === "folder_missing" && task.in_place);
}

export function describeDamage(task: Task): Description | undefined {
  const damage = damageOf(task);
  if (!damage) return undefined;
  if (needsLocating(task)) {
    return {
      word: "No repository",
      title: "The project's folder has been moved or deleted",
      lines: ["If it was moved, say where to, and its tasks go on from there."],
    };
  }
  if (damage === "unlinked") {
    return {
      word: "Unlinked",
      title: "Git no longer knows this worktree",
      lines: ["Its files are still there. Repairing links it to the repository again."],
    };
  }
  return {
    word: "Missing",
    title: "This task's folder is missing",
    lines: [
      `\`${task.worktree}\` has been deleted or moved.`,
      "Repairing makes it again from the branch and the last snapshot, without ignored files.",
    ],
  };
}
