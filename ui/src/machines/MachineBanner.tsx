import { Button } from "../design/Button";
import { Notice } from "../design/Notice";
import type { Place } from "../workspace/place";
import { showMachine } from "./actions";
import { NextStep } from "./NextStep";
import { headlineOf, troubled } from "./standing";
import { type ShownMachine, useMachine } from "./store";

/** Over a project, a task or a session whose machine is not connected. */
export function MachineBanner({ place: { project, task, session, grid } }: { place: Place }) {
  const machine = useMachine(grid ? undefined : (task ?? session ?? project)?.machine);
  if (!machine || machine.state === "connected") return null;
  return (
    <Notice
      banner
      tone={troubled([machine]).length > 0 ? "warning" : "pending"}
      title={headlineOf(machine)}
      lines={[consequenceOf(machine)]}
    >
      {machine.isRetrying && (
        <span className="hint" aria-hidden>
          Trying…
        </span>
      )}
      {"error" in machine && <Button onClick={() => showMachine(machine)}>Details</Button>}
      <NextStep machine={machine} />
    </Notice>
  );
}

function consequenceOf({ state }: ShownMachine): string {
  if (state === "stopped") return "Its tasks and worktrees are as you left them.";
  if (state === "needs_install") return "This is as it was last seen.";
  return "Its agents carry on, and this catches up when it is back.";
}
