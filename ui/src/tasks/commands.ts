import { appKey, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { openNewTask } from "../new-task/drafts";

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
    action: ({ task }) =>
      task?.state === "open" && (() => openDialog({ kind: "close-task", task })),
  },
});
