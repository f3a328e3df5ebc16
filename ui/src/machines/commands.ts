import { defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { askToAddMachine, connectMachine, showMachine, showMachines } from "./actions";
import { isDown } from "./standing";
import { useMachines } from "./store";

export const MACHINE_COMMANDS = defineCommands({
  "machine.show": { name: "Show machines", group: "Machines", action: () => showMachines },
  "machine.add": { name: "Add a machine", group: "Machines", action: () => askToAddMachine },
  "machine.add_project": {
    name: "Add a project on another machine",
    group: "Machines",
    action: () => {
      const machine = useMachines.getState().find(({ state }) => state === "connected")?.name;
      return machine !== undefined && (() => openDialog({ kind: "add-project", machine }));
    },
  },
  "machine.answer": {
    name: "Answer a machine's question",
    group: "Machines",
    action: () => {
      const machine = useMachines.getState().find(({ state }) => state === "asking");
      return machine && (() => showMachine(machine));
    },
  },
  "machine.connect": {
    name: "Connect to the machines now",
    group: "Machines",
    action: () => {
      const down = useMachines.getState().filter(isDown);
      return down.length > 0 && (() => Promise.all(down.map(connectMachine)));
    },
  },
});
