import { appKey, defineCommands } from "../commands/command";

// The terminal that has the focus does these itself.
export const TERMINAL_COMMANDS = defineCommands({
  "terminal.copy": {
    name: "Copy",
    group: "Terminal",
    keys: appKey("C"),
    inTerminal: true,
    action: () => undefined,
  },
  "terminal.paste": {
    name: "Paste",
    group: "Terminal",
    keys: appKey("V"),
    inTerminal: true,
    action: () => undefined,
  },
});
