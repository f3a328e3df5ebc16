import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { openComposer } from "./drafts";

export const PROMPT_COMMANDS = defineCommands({
  "prompt.write": {
    name: "Write a prompt",
    group: "Agents",
    keys: { mac: ["Cmd+L"], other: ["Ctrl+Shift+L"] },
    action:
      ({ session }) =>
      () =>
        openComposer(session),
  },
  "prompt.queue": {
    name: "Show the prompt queue",
    group: "Agents",
    keys: { mac: ["Cmd+Shift+L"], other: ["Ctrl+Shift+Q"] },
    action: ({ session }) => session && (() => openDialog({ kind: "queue", session })),
  },
});
