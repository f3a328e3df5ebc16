import { call } from "../api/call";
import type { Task } from "../api/generated";
import { RenameDialog } from "../dialogs/RenameDialog";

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
