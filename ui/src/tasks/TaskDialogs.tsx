import { useState } from "react";
import { call } from "../api/call";
import type { Session, Task } from "../api/generated";
import { Choice } from "../design/Form";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { RenameDialog } from "../dialogs/RenameDialog";
import { closeDialog } from "../dialogs/store";
import { sessionsOf } from "../workspace/place";
import { closeTask } from "./actions";

export function RenameTaskDialog({ task }: { task: Task }) {
  return (
    <RenameDialog
      title="Rename task"
      description={task.in_place ? undefined : "Its branch and folder keep their names."}
      current={task.name}
      rename={(name) => call("task.rename", { task: task.id, name })}
    />
  );
}

export function CloseTaskDialog({ task, sessions }: { task: Task; sessions: Session[] }) {
  const [keep, setKeep] = useState(false);
  const running = sessionsOf(sessions, task.id).filter(({ status }) => status === "running").length;
  const stops = running > 0 ? `This stops ${count(running, "running session")}. ` : "";
  const stays = task.branch
    ? `The branch ${task.branch} stays.`
    : "The project's folder is left as it is.";
  const run = () => {
    // Stopping takes a while; the task's row shows that it is closing.
    closeDialog();
    void closeTask(task, keep);
  };
  return (
    <Dialog
      title={`Close “${task.name}”?`}
      description={stops + stays}
      submit={{ label: "Close task", run }}
    >
      {!task.in_place && (
        <div className="page-section" role="radiogroup" aria-label="Worktree">
          <Choice
            type="radio"
            name="worktree"
            label="Remove the worktree"
            hint="Only if nothing in it would be lost; otherwise it is kept."
            data-default
            checked={!keep}
            onChange={() => setKeep(false)}
          />
          <Choice
            type="radio"
            name="worktree"
            label="Keep the worktree"
            hint="It stays on disk, and Berth never removes it."
            checked={keep}
            onChange={() => setKeep(true)}
          />
        </div>
      )}
    </Dialog>
  );
}
