import { Button } from "../design/Button";
import { nextStepOf } from "./actions";
import { waitsForUser } from "./standing";
import type { ShownMachine } from "./store";

/** The one button that brings a machine nearer to being connected, if there is one. */
export function NextStep({ machine }: { machine: ShownMachine }) {
  const step = nextStepOf(machine);
  if (!step) return null;
  // It stays usable during a try, which a dead link can draw out.
  return (
    <Button variant={waitsForUser(machine) ? "primary" : "plain"} onClick={step.run}>
      {step.label}
    </Button>
  );
}
