import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { openProviders } from "../providers/open";
import { openSearch } from "../search/store";

export const APP_COMMANDS = defineCommands({
  "app.palette": {
    name: "Command palette",
    group: "General",
    keys: { mac: ["Cmd+Shift+P", "Cmd+P"], other: ["Ctrl+Shift+P"] },
    action: () => () => openDialog({ kind: "palette" }),
  },
  "app.search": {
    name: "Search all sessions",
    group: "General",
    keys: { mac: ["Cmd+Shift+F"], other: ["Ctrl+Shift+G"] },
    action: () => () => openSearch(),
  },
  "app.settings": {
    name: "Settings",
    group: "General",
    keys: { mac: ["Cmd+,"], other: ["Ctrl+,"] },
    action: () => () => openDialog({ kind: "settings" }),
  },
  "app.shortcuts": {
    name: "Keyboard shortcuts",
    group: "General",
    keys: { mac: ["Cmd+/"], other: ["Ctrl+Shift+F1"] },
    action: () => () => openDialog({ kind: "shortcuts" }),
  },
  "app.agents": {
    name: "Show installed agents",
    group: "General",
    action:
      ({ project }) =>
      () =>
        openDialog({ kind: "agents", machine: project?.machine }),
  },
  "app.providers": {
    name: "Set up model providers",
    group: "General",
    action: () => openProviders,
  },
  "app.environment": {
    name: "Show withheld variables",
    group: "General",
    action:
      ({ project, session }) =>
      () =>
        openDialog({ kind: "environment", session, machine: project?.machine }),
  },
});
