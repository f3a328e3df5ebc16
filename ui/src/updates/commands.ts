import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";

export const UPDATE_COMMANDS = defineCommands({
  "updates.check": {
    name: "Check for updates",
    group: "General",
    action: () => () => openDialog({ kind: "updates" }),
  },
});
