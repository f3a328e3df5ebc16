import "./machines.css";
import { Server } from "lucide-react";
import { Button } from "../design/Button";
import { askToAddMachine, showMachines } from "./actions";
import { useHasMachines } from "./store";

/** On the first-run screen. */
export function MachineEntry() {
  const hasMachines = useHasMachines();
  return (
    <div className="actions machine-entry">
      <p className="grow hint">Or work on another machine, over SSH.</p>
      <Button variant="quiet" onClick={hasMachines ? showMachines : askToAddMachine}>
        <Server />
        {hasMachines ? "Show machines" : "Add a machine"}
      </Button>
    </div>
  );
}
