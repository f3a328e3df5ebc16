import { GitMerge, Zap } from "lucide-react";
import type { Task } from "../api/generated";
import { isLanded } from "../landing/standing";
import { LineCounts } from "../tasks/LineCounts";

/** For a label that is read aloud. */
export function spokenMarks(task: Task): string[] {
  if (task.state !== "open") return [];
  if (isLanded(task)) return ["landed"];
  return task.clashes.length > 0 ? ["will conflict"] : [];
}

/** How far an open task's work has come. The status beside it says what its sessions do. */
export function TaskMarks({ task }: { task: Task }) {
  const { state, changes, clashes, landing } = task;
  if (state !== "open") return null;
  if (isLanded(task)) {
    return (
      <span className="task-marks" title={`Landed on ${landing?.into}`}>
        <GitMerge data-landed />
      </span>
    );
  }
  if (!changes?.files) return null;
  const withBase = clashes.some((clash) => clash.task === null);
  const clash = `Will conflict with ${withBase ? "its base" : "another task"}`;
  return (
    <span className="task-marks" title={clashes.length > 0 ? clash : undefined}>
      {clashes.length > 0 && <Zap data-clash />}
      <LineCounts {...changes} />
    </span>
  );
}
