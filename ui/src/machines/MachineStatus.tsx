import "./machines.css";
import { Button } from "../design/Button";
import { StatusMark } from "../design/Status";
import { showMachine, showMachines } from "./actions";
import { headlineOf, STANDINGS, troubled, waitsForUser } from "./standing";
import { useMachines } from "./store";

/** The status bar's part: the machine that most needs a look, if any does. */
export function MachineStatus() {
  const [first, ...others] = troubled(useMachines());
  if (!first) return null;
  const open = () =>
    others.length === 0 || waitsForUser(first) ? showMachine(first) : showMachines();
  return (
    <Button variant="quiet" data-alarm data-machines onClick={open}>
      <StatusMark tone={STANDINGS[first.state].tone} />
      <span className="truncate">{headlineOf(first)}</span>
      {others.length > 0 && <span>+{others.length}</span>}
    </Button>
  );
}
