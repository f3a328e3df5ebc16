import { type ReactNode, useState } from "react";
import { call } from "../api/call";
import type { Project } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { MachineField } from "../machines/MachinePicker";
import { onMachine } from "../machines/standing";
import { addProject } from "./actions";
import { PathField } from "./PathField";

export function AddProjectDialog({ initial }: { initial: string | undefined }) {
  const [machine, setMachine] = useState(initial);
  return (
    <FolderDialog
      title="Add project"
      description="A git repository, or any folder."
      label="Add project"
      failure="Could not add the project"
      machine={machine}
      take={(path) => addProject(path, machine)}
    >
      <MachineField machine={machine} onChange={setMachine} />
    </FolderDialog>
  );
}

export function LocateProjectDialog({ project }: { project: Project }) {
  return (
    <FolderDialog
      title={`Where is “${project.name}” now?`}
      description={`It was at ${project.path}. Its worktrees are linked to the folder that you give.`}
      label="Use this folder"
      failure={`Could not move ${project.name}`}
      machine={project.machine}
      take={(path) => call("project.move", { project: project.id, path })}
    />
  );
}

interface FolderDialogProps {
  title: string;
  description: string;
  label: string;
  failure: string;
  machine: string | undefined;
  take: (folder: string) => Promise<unknown>;
  children?: ReactNode;
}

function FolderDialog(props: FolderDialogProps) {
  const { title, description, label, failure, machine, take, children } = props;
  const [path, setPath] = useState("");
  const { pending, error, submit } = useSubmit(failure);
  const choose = (folder: string) => submit(() => take(folder));
  const disabled = pending || !path.trim();
  return (
    <Dialog
      {...{ title, description, error }}
      submit={{ label, run: () => choose(path.trim()), disabled }}
    >
      {children}
      <PathField machine={machine} path={path} onChange={setPath} onPick={choose} />
    </Dialog>
  );
}

export function RemoveProjectDialog({ project }: { project: Project }) {
  const { pending, error, submit } = useSubmit(`Could not remove ${project.name}`);
  const run = () => submit(() => call("project.remove", { project: project.id }));
  return (
    <Dialog
      title={`${onMachine(`Remove “${project.name}”`, project.machine)}?`}
      description="It leaves Berth's list. None of its files or branches are touched."
      error={error}
      submit={{ label: "Remove project", run, disabled: pending }}
    />
  );
}
