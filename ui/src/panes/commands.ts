import { defineCommands } from "../commands/command";

export const PANE_COMMANDS = defineCommands<never>({});
