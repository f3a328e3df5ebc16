import { useState } from "react";
import { Dialog } from "../dialogs/Dialog";
import { MachineField } from "../machines/MachinePicker";
import { useSettingsFile } from "../settings/current";
import { AgentList } from "./AgentList";

export function AgentsDialog({ initial }: { initial: string | undefined }) {
  const [machine, setMachine] = useState(initial);
  const settingsFile = useSettingsFile(({ file }) => file);
  return (
    <Dialog wide title="Agents">
      <MachineField machine={machine} onChange={setMachine} />
      <AgentList key={machine} machine={machine} />
      {settingsFile && !machine && (
        <p className="hint">
          Add any other command as a profile in <code className="selectable">{settingsFile}</code>
        </p>
      )}
    </Dialog>
  );
}
