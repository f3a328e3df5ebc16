import "./machines.css";
import type { ApiError, Machine } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Dialog } from "../dialogs/Dialog";
import { openDialog } from "../dialogs/store";
import { nextStepOf, showMachines } from "./actions";
import { detailOf, routeOf } from "./details";
import { InstallDialog } from "./InstallDialog";
import { InstallProgress } from "./InstallProgress";
import { QuestionDialog } from "./QuestionDialog";
import { headlineOf } from "./standing";
import { type ShownMachine, useMachine } from "./store";
import { useInstall } from "./useInstall";

/** Follows one machine from its first question to its first project. */
export function MachineDialog({ name, toUpgrade }: { name: string; toUpgrade?: boolean }) {
  const machine = useMachine(name);
  const install = useInstall(name);
  if (!machine) return <Dialog title={`${name} has been removed`} />;
  if (machine.state === "asking") {
    return <QuestionDialog key={machine.question.id} machine={name} question={machine.question} />;
  }
  const offer = offerOf(machine, toUpgrade && !install.isDone);
  if (offer) return <InstallDialog {...{ machine, offer, install }} />;
  return <Standing key={machine.state} machine={machine} failure={install.error} />;
}

function offerOf(machine: Machine, toUpgrade: boolean | undefined) {
  if (machine.state === "needs_install") return machine.offer;
  return machine.state === "connected" && toUpgrade ? machine.upgrade : null;
}

interface StandingProps {
  machine: ShownMachine;
  /** Of an install that the link did not outlast. */
  failure: ApiError | undefined;
}

function Standing({ machine, failure }: StandingProps) {
  const { name } = machine;
  const addProject = () => openDialog({ kind: "add-project", machine: name });
  const isConnected = machine.state === "connected";
  const upgrade = () => openDialog({ kind: "machine", name, toUpgrade: true });
  return (
    <Dialog
      wide
      title={headlineOf(machine)}
      description={detailOf(machine)}
      error={isConnected ? null : failure}
      cancelLabel="Close"
      submit={isConnected ? { label: "Add a project", run: addProject } : nextStepOf(machine)}
      aside={
        <div className="actions">
          <Button variant="quiet" onClick={showMachines}>
            All machines
          </Button>
          {isConnected && machine.upgrade && <Button onClick={upgrade}>Upgrade…</Button>}
        </div>
      }
    >
      <code className="muted selectable machine-route">{routeOf(machine)}</code>
      {machine.state === "installing" && <InstallProgress {...machine} />}
      {"error" in machine && <ErrorNotice tone="warning" error={machine.error} />}
    </Dialog>
  );
}
