import { Dialog } from "../dialogs/Dialog";
import { useSettingsFile } from "../settings/current";
import { AgentList } from "./AgentList";

export function AgentsDialog() {
  const settingsFile = useSettingsFile(({ file }) => file);
  return (
    <Dialog wide title="Agents">
      <AgentList />
      {settingsFile && (
        <p className="hint">
          Add any other command as a profile in <code className="selectable">{settingsFile}</code>
        </p>
      )}
    </Dialog>
  );
}
