import { defineCommands } from "../commands/command";
import { changeLayout, useLayout } from "../layout/store";
import { focusPane } from "../workspace/focus";
import { toggleGrid } from "../workspace/navigation";

export function toggleShells(): void {
  changeLayout({ gridShowsShells: !useLayout.getState().gridShowsShells });
  focusPane();
}

export const GRID_COMMANDS = defineCommands({
  "grid.toggle": {
    name: "Show or hide all agents",
    group: "Navigation",
    keys: { mac: ["Cmd+Shift+A"], other: ["Ctrl+Shift+A"] },
    action: () => toggleGrid,
  },
  "grid.toggle_shells": {
    name: "Show or hide shells among the agents",
    group: "Navigation",
    action: ({ grid }) => grid && toggleShells,
  },
});
