import "./machines.css";
import { Settings2 } from "lucide-react";
import { memo } from "react";
import { IconButton } from "../design/Button";
import { StatusMark, StatusWord } from "../design/Status";
import { showMachine, showMachines } from "./actions";
import { STANDINGS } from "./standing";
import { useMachines } from "./store";

/** At the sidebar's foot, where a change of state moves no other row. */
export const MachineRows = memo(function MachineRows() {
  const machines = useMachines();
  if (machines.length === 0) return null;
  return (
    <section className="machine-rows" aria-label="Machines">
      <div className="sidebar-heading">
        <h2>Machines</h2>
        <IconButton label="Show machines" icon={Settings2} onClick={showMachines} />
      </div>
      <div className="machine-rows-list">
        {machines.map((machine) => {
          const status = STANDINGS[machine.state];
          return (
            <button
              key={machine.name}
              type="button"
              className="row"
              aria-label={`${machine.name} ${status.word}`}
              data-machine={machine.state}
              onClick={() => showMachine(machine)}
            >
              <StatusMark tone={status.tone} />
              <span className="grow truncate">{machine.name}</span> <StatusWord {...status} />
            </button>
          );
        })}
      </div>
    </section>
  );
});
