import "./machines.css";
import { Plus, Trash2 } from "lucide-react";
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Button, IconButton } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { StatusMark, StatusWord } from "../design/Status";
import { Dialog } from "../dialogs/Dialog";
import { openDialog } from "../dialogs/store";
import { askToAddMachine, removeMachine } from "./actions";
import { detailOf, routeOf } from "./details";
import { InstallProgress } from "./InstallProgress";
import { NextStep } from "./NextStep";
import { STANDINGS } from "./standing";
import { type ShownMachine, useMachines } from "./store";

export function MachinesDialog() {
  const machines = useMachines();
  const list = useRef<HTMLDivElement>(null);
  // For a button that is about to go, and would take the focus with it.
  const keepFocus = () => list.current?.focus();
  return (
    <Dialog
      wide
      title="Machines"
      description="Their tasks sit beside this machine's, and their agents carry on while it sleeps."
      aside={
        <Button data-default={machines.length === 0 || undefined} onClick={askToAddMachine}>
          <Plus />
          Add a machine
        </Button>
      }
    >
      <div
        ref={list}
        className="machine-body"
        tabIndex={-1}
        data-default={machines.length > 0 || undefined}
      >
        {machines.length === 0 ? (
          <p className="card nothing-found">No other machine yet. Any that ssh reaches will do.</p>
        ) : (
          <ul className="card" aria-label="Machines">
            {machines.map((machine) => (
              <MachineRow key={machine.name} {...{ machine, keepFocus }} />
            ))}
          </ul>
        )}
      </div>
    </Dialog>
  );
}

function MachineRow({ machine, keepFocus }: { machine: ShownMachine; keepFocus: () => void }) {
  const [removing, setRemoving] = useState(false);
  const status = STANDINGS[machine.state];
  const keep = () => {
    keepFocus();
    setRemoving(false);
  };
  return (
    <li className="machine" aria-label={machine.name} data-state={machine.state}>
      <div className="card-row">
        <StatusMark tone={status.tone} />
        <div className="grow">
          <div className="machine-name">
            <strong className="truncate">{machine.name}</strong>
            <StatusWord {...status} />
          </div>
          <p className="hint truncate selectable" title={routeOf(machine)}>
            {[detailOf(machine), routeOf(machine)].filter(Boolean).join(" · ")}
          </p>
        </div>
        <Steps machine={machine} />
        <IconButton
          label={`Remove ${machine.name}`}
          icon={Trash2}
          onClick={() => setRemoving(true)}
        />
      </div>
      {machine.state === "installing" && <InstallProgress {...machine} />}
      {"error" in machine && <ErrorNotice tone="warning" error={machine.error} />}
      {removing && <Removal name={machine.name} onKeep={keep} onRemove={keepFocus} />}
    </li>
  );
}

function Steps({ machine }: { machine: ShownMachine }) {
  const { name } = machine;
  if (machine.state !== "connected") return <NextStep machine={machine} />;
  return (
    <>
      {machine.upgrade && (
        <Button onClick={() => openDialog({ kind: "machine", name, toUpgrade: true })}>
          Upgrade…
        </Button>
      )}
      <Button onClick={() => openDialog({ kind: "add-project", machine: name })}>
        Add a project
      </Button>
    </>
  );
}

interface RemovalProps {
  name: string;
  onKeep: () => void;
  onRemove: () => void;
}

function Removal({ name, onKeep, onRemove }: RemovalProps) {
  const remove = useMutation({ mutationFn: removeMachine, onMutate: onRemove });
  return (
    <>
      <div className="machine-removal" role="group" aria-label={`Remove ${name}?`}>
        <p className="grow hint">
          <strong>Remove {name}?</strong> Its projects leave this window. Nothing there is stopped
          or deleted.
        </p>
        <Button autoFocus onClick={onKeep}>
          Keep
        </Button>
        <Button variant="primary" disabled={remove.isPending} onClick={() => remove.mutate(name)}>
          Remove
        </Button>
      </div>
      {remove.error && <ErrorNotice error={remove.error} />}
    </>
  );
}
