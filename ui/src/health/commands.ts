import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { saveDiagnostics } from "./diagnostics";

export const HEALTH_COMMANDS = defineCommands({
  "health.show": {
    name: "Show Health",
    group: "General",
    // Beside the cost view's.
    keys: { mac: ["Cmd+Shift+U"], other: ["Ctrl+Shift+5"] },
    action: () => () => openDialog({ kind: "health" }),
  },
  "health.upkeep": {
    name: "Show upkeep and reclaimable space",
    group: "General",
    action: () => () => openDialog({ kind: "health", page: "Upkeep" }),
  },
  "health.save_diagnostics": {
    name: "Save diagnostics",
    group: "General",
    action: () => saveDiagnostics,
  },
});
