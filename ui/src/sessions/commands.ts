import { appKey, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { isAway } from "../machines/absence";
import { forkOf } from "../new-task/drafts";
import { askToCloseView } from "../views/actions";
import { askToClose, askToRestart, canResume, resumeSession, startShell } from "./actions";

export const SESSION_COMMANDS = defineCommands({
  "session.new_shell": {
    name: "New shell",
    group: "Sessions",
    keys: appKey("T"),
    action: ({ task }) => task?.state === "open" && (() => startShell(task)),
  },
  "pane.split_right": {
    name: "Split right",
    group: "Panes",
    keys: appKey("D"),
    action: ({ task }) => task?.state === "open" && (() => startShell(task, "right")),
  },
  "pane.split_down": {
    name: "Split down",
    group: "Panes",
    keys: { mac: ["Cmd+Shift+D"], other: ["Ctrl+Shift+E"] },
    action: ({ task }) => task?.state === "open" && (() => startShell(task, "down")),
  },
  "session.rename": {
    name: "Rename session",
    group: "Sessions",
    keys: appKey("S"),
    action: ({ session }) => session && (() => openDialog({ kind: "rename-session", session })),
  },
  "session.restart": {
    name: "Restart session",
    group: "Sessions",
    keys: appKey("Enter"),
    action: ({ session }) => session && !isAway(session) && (() => askToRestart(session)),
  },
  "session.resume": {
    name: "Resume the conversation",
    group: "Sessions",
    keys: { mac: ["Cmd+Shift+R"], other: ["Ctrl+Alt+Shift+R"] },
    action: ({ session }) => session && canResume(session) && (() => resumeSession(session)),
  },
  "session.fork": {
    name: "Fork into a new task",
    group: "Sessions",
    action: ({ session }) => session && forkOf(session),
  },
  "session.close": {
    name: "Close session",
    group: "Sessions",
    keys: appKey("W"),
    // The key closes the tab in front, and never a session that is out of sight.
    action: ({ task, session, view }) =>
      task && view ? () => askToCloseView(task.id, view) : session && (() => askToClose(session)),
  },
});
