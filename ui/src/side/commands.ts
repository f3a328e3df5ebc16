import { appKey, type Command, defineCommands } from "../commands/command";
import { toggleViews } from "../views/actions";
import type { SideTab } from "./shape";
import { showSide, toggleSide } from "./store";

function showTab(tab: SideTab, name: string, digit: number): Command {
  return {
    name,
    group: "Navigation",
    keys: { mac: [`Cmd+Ctrl+${digit - 6}`], other: [`Ctrl+Shift+${digit}`] },
    action: ({ task }) => task?.state === "open" && (() => showSide(tab)),
  };
}

export const SIDE_COMMANDS = defineCommands({
  "side.toggle": {
    name: "Show or hide the side panel",
    group: "Navigation",
    keys: appKey("\\"),
    action: ({ task }) => task && toggleSide,
  },
  "side.changes": showTab("changes", "Show the changes", 7),
  "side.turns": showTab("turns", "Show the turns", 8),
  "side.files": showTab("files", "Show the files", 9),
  "go.terminal": {
    name: "Back to the terminal, or to the review or file",
    group: "Navigation",
    keys: { mac: ["Cmd+;"], other: ["Ctrl+;"] },
    action: ({ task, views }) => task && views && (() => toggleViews(task.id)),
  },
});
