import { appKey, defineCommands } from "../commands/command";
import { toggleSidebarFocus } from "../sidebar/focus";
import { stepTab, stepTask } from "./navigation";

export const WORKSPACE_COMMANDS = defineCommands({
  "go.next_task": {
    name: "Next task",
    group: "Navigation",
    keys: appKey("J"),
    repeats: true,
    action: () => () => stepTask(1),
  },
  "go.previous_task": {
    name: "Previous task",
    group: "Navigation",
    keys: appKey("K"),
    repeats: true,
    action: () => () => stepTask(-1),
  },
  "go.next_tab": {
    name: "Next tab",
    group: "Navigation",
    keys: appKey("]"),
    repeats: true,
    action: ({ tabs }) => tabs.length > 0 && (() => stepTab(1)),
  },
  "go.previous_tab": {
    name: "Previous tab",
    group: "Navigation",
    keys: appKey("["),
    repeats: true,
    action: ({ tabs }) => tabs.length > 0 && (() => stepTab(-1)),
  },
  "go.sidebar": {
    name: "Focus the sidebar",
    group: "Navigation",
    keys: appKey("B"),
    action: () => toggleSidebarFocus,
  },
});
