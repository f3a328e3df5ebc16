import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { interrupt } from "./actions";
import { isInTurn } from "./states";

export const ACTIVITY_COMMANDS = defineCommands({
  "activity.explain": {
    name: "Explain the status",
    group: "Agents",
    keys: { mac: ["Cmd+Shift+I"], other: ["Ctrl+Shift+H"] },
    action: ({ session }) => session && (() => openDialog({ kind: "why", session })),
  },
  "activity.interrupt": {
    name: "Interrupt the agent",
    group: "Agents",
    keys: { mac: ["Cmd+."], other: ["Ctrl+Shift+."] },
    action: ({ session }) => session && isInTurn(session.activity) && (() => interrupt(session)),
  },
});
