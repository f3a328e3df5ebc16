import { appKey, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { openNewTask } from "../new-task/drafts";
import { currentStatus } from "../worktree/status";
import { askToCloseTask, repairTask, restoreTask, showNotes } from "./actions";
import { damageOf } from "./damage";
import { canClose } from "./status";

export const TASK_COMMANDS = defineCommands({
  "task.new": {
    name: "New task",
    group: "Tasks",
    keys: appKey("N"),
    action: () => () => openNewTask(),
  },
  "task.rename": {
    name: "Rename task",
    group: "Tasks",
    keys: appKey("R"),
    action: ({ task }) =>
      task?.state === "open" && (() => openDialog({ kind: "rename-task", task })),
  },
  "task.close": {
    name: "Close task",
    group: "Tasks",
    keys: appKey("X"),
    action: ({ task }) => task && canClose(task) && (() => askToCloseTask(task)),
  },
  "task.restore": {
    name: "Restore a closed task",
    group: "Tasks",
    action: ({ project }) => project && (() => openDialog({ kind: "restore-task" })),
  },
  "task.reopen": {
    name: "Reopen the kept task",
    group: "Tasks",
    action: ({ task }) => task?.state === "closed" && (() => restoreTask(task)),
  },
  "task.release": {
    name: "Release the kept worktree",
    group: "Tasks",
    action: ({ task }) => task?.state === "closed" && (() => askToCloseTask(task)),
  },
  "task.repair": {
    name: "Repair task",
    group: "Tasks",
    action: ({ task }) => {
      const locked = task && currentStatus(task.id)?.git?.locked_since;
      return task && Boolean(damageOf(task) ?? locked) && (() => repairTask(task));
    },
  },
  "task.notes": {
    name: "Show the task's notes",
    group: "Tasks",
    action: ({ task }) => task && task.notes.length > 0 && (() => showNotes(task)),
  },
});
