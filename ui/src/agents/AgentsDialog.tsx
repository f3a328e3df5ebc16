import { useQuery } from "@tanstack/react-query";
import { statusQuery } from "../api/queries";
import { Dialog } from "../dialogs/Dialog";
import { AgentList } from "./AgentList";

export function AgentsDialog() {
  const settingsFile = useQuery(statusQuery).data?.settings_file;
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
