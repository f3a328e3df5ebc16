import { call } from "../api/call";
import { remember } from "../api/queries";
import { defineCommands } from "../commands/command";
import { showFailure, showToast } from "../toasts/show";
import { showSession } from "../workspace/navigation";
import { useSettingsFile } from "./current";

const NO_FILE = "There is no config.toml yet";

/** The core opens a file only for a session, whose task a terminal editor joins. */
async function openConfig(session: string): Promise<void> {
  const { file } = useSettingsFile.getState();
  try {
    const [name] = await call("file.locate", { session, names: [file] });
    if (!name) {
      const lines = [`Change any setting to create \`${file}\`.`];
      return void showToast({ id: NO_FILE, title: NO_FILE, lines });
    }
    const editor = await call("file.open", { session, name });
    if (!editor) return;
    remember("sessions", editor);
    showSession(editor);
  } catch (error) {
    showFailure("Could not open config.toml", error);
  }
}

export const SETTINGS_COMMANDS = defineCommands({
  "app.open_config": {
    name: "Open config.toml",
    group: "General",
    action: ({ session }) => session && (() => openConfig(session.id)),
  },
});
