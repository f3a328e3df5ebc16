import { SHELL } from "../agents/availability";
import { appKey, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { askToClose, askToRestart, startSession } from "./actions";

export const SESSION_COMMANDS = defineCommands({
  "session.new_shell": {
    name: "New shell",
    group: "Sessions",
    keys: appKey("T"),
    action: ({ task }) => task?.state === "open" && (() => startSession(task, SHELL)),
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
    action: ({ session }) => session && (() => askToRestart(session)),
  },
  "session.close": {
    name: "Close session",
    group: "Sessions",
    keys: appKey("W"),
    action: ({ session }) => session && (() => askToClose(session)),
  },
});
