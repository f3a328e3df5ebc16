import { type Command, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { canLand } from "../tasks/status";
import { cancelLanding, handBack, showSessionOf, undoLanding } from "./actions";
import { canHandBack, isUnderWay } from "./standing";

const opening =
  (kind: "land" | "land-several" | "pull-request"): Command["action"] =>
  ({ task }) =>
    canLand(task) && (() => openDialog({ kind, task }));

export const LANDING_COMMANDS = defineCommands({
  "landing.land": {
    name: "Land task",
    group: "Tasks",
    // Cmd+M minimises the window.
    keys: { mac: ["Cmd+Shift+M"], other: ["Ctrl+Shift+M"] },
    action: opening("land"),
  },
  "landing.several": {
    name: "Land several tasks",
    group: "Tasks",
    action: opening("land-several"),
  },
  "landing.watch": {
    name: "Show the landing's checks",
    group: "Tasks",
    action: ({ task, tabs }) => {
      const check = [...tabs.values()].find(({ id }) => id === task?.landing?.check);
      return check && (() => showSessionOf(check.id));
    },
  },
  "landing.cancel": {
    name: "Cancel the landing",
    group: "Tasks",
    action: ({ task }) => task && isUnderWay(task.landing) && (() => cancelLanding(task)),
  },
  "landing.hand_back": {
    name: "Hand the failed landing back to the agent",
    group: "Tasks",
    action: ({ task }) => canLand(task) && canHandBack(task.landing) && (() => handBack(task)),
  },
  "landing.undo": {
    name: "Undo the landing",
    group: "Tasks",
    action: ({ task }) => task?.landing?.state === "landed" && (() => undoLanding(task)),
  },
  "landing.pull_request": {
    name: "Open or show the pull request",
    group: "Tasks",
    action: opening("pull-request"),
  },
});
