import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { exportUsage } from "./export";
import { openCost } from "./view";

export const USAGE_COMMANDS = defineCommands({
  "usage.show": {
    name: "Show cost and usage",
    group: "General",
    // The key with the dollar sign.
    keys: { mac: ["Cmd+U"], other: ["Ctrl+Shift+4"] },
    action: () => () => openCost(),
  },
  "usage.export": {
    name: "Export all usage as CSV",
    group: "General",
    action: () => () => exportUsage({}),
  },
  "usage.import": {
    name: "Import past transcripts",
    group: "General",
    action: () => () => openCost({ page: "Import" }),
  },
  "budget.show": {
    name: "Show budgets",
    group: "General",
    action: () => () => openCost({ page: "Budgets" }),
  },
  "budget.set_project": {
    name: "Set the project's budget",
    group: "Projects",
    action: ({ project }) =>
      project && (() => openDialog({ kind: "budget", scope: "project", id: project.id })),
  },
  "budget.set_task": {
    name: "Set the task's budget",
    group: "Tasks",
    action: ({ task }) =>
      task?.state === "open" && (() => openDialog({ kind: "budget", scope: "task", id: task.id })),
  },
});
