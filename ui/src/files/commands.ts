import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { save } from "../editor/saving";
import { openInOwnEditor, searchInFiles } from "./actions";

export const FILE_COMMANDS = defineCommands({
  "file.go": {
    name: "Go to file",
    group: "Files",
    keys: { mac: ["Cmd+Shift+O"], other: ["Ctrl+."] },
    action: ({ task }) =>
      task?.state === "open" && (() => openDialog({ kind: "quick-open", task })),
  },
  "file.search": {
    name: "Search in files",
    group: "Files",
    keys: { mac: ["Cmd+Alt+F"], other: ["Ctrl+Alt+Shift+F"] },
    action: ({ task }) => task?.state === "open" && searchInFiles,
  },
  "file.save": {
    name: "Save the file",
    group: "Files",
    action: ({ task, view }) =>
      task && view?.kind === "file" && (() => save({ task: task.id, path: view.path })),
  },
  "file.open_outside": {
    name: "Open the file in my editor",
    group: "Files",
    action: ({ task, view }) =>
      task && view?.kind === "file" && (() => openInOwnEditor(task.id, view.path)),
  },
  "file.open_worktree": {
    name: "Open the worktree in my editor",
    group: "Files",
    action: ({ task }) => task?.state === "open" && (() => openInOwnEditor(task.id, "")),
  },
});
