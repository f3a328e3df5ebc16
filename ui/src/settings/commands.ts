import { call } from "../api/call";
import { defineCommands } from "../commands/command";
import { showEditor } from "../terminal/links/target";
import { showFailure } from "../toasts/show";

function openConfig(): Promise<void> {
  return call("settings.open", {}).then(showEditor, (error: unknown) => {
    showFailure("Could not open config.toml", error);
  });
}

export const SETTINGS_COMMANDS = defineCommands({
  "app.open_config": { name: "Open config.toml", group: "General", action: () => openConfig },
});
