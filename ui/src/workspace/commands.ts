import { appKey, type Command, defineCommands } from "../commands/command";
import { toggleSidebarFocus } from "../sidebar/focus";
import { currentFacts } from "./current";
import { showStop, stepTab, stepTask } from "./navigation";
import { stopsOf } from "./place";

/** Ctrl+Shift+2 and Ctrl+Shift+6 are control characters, hence the Alt. */
function goToTask(number: number): Command {
  return {
    name: `Go to task ${number}`,
    group: "Navigation",
    keys: { mac: [`Cmd+${number}`], other: [`Ctrl+Alt+Shift+${number}`] },
    action: () => {
      const facts = currentFacts();
      const stop = facts && stopsOf(facts)[number - 1];
      return stop && (() => showStop(stop));
    },
  };
}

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
    action: ({ arrangement, views }) => (arrangement ?? views) && (() => stepTab(1)),
  },
  "go.previous_tab": {
    name: "Previous tab",
    group: "Navigation",
    keys: appKey("["),
    repeats: true,
    action: ({ arrangement, views }) => (arrangement ?? views) && (() => stepTab(-1)),
  },
  "go.sidebar": {
    name: "Focus the sidebar",
    group: "Navigation",
    keys: appKey("B"),
    action: () => toggleSidebarFocus,
  },
  "go.task_1": goToTask(1),
  "go.task_2": goToTask(2),
  "go.task_3": goToTask(3),
  "go.task_4": goToTask(4),
  "go.task_5": goToTask(5),
  "go.task_6": goToTask(6),
  "go.task_7": goToTask(7),
  "go.task_8": goToTask(8),
  "go.task_9": goToTask(9),
});
