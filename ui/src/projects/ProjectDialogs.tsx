import { useState } from "react";
import { call } from "../api/call";
import type { Project } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { addProject } from "./actions";
import { PathField } from "./PathField";

export function AddProjectDialog() {
  return (
    <FolderDialog
      title="Add project"
      description="A git repository, or any folder."
      label="Add project"
      failure="Could not add the project"
      take={addProject}
    />
  );
}

export function LocateProjectDialog({ project }: { project: Project }) {
  return (
    <FolderDialog
      title={`Where is “${project.name}” now?`}
      description={`It was at ${project.path}. Its worktrees are linked to the folder that you give.`}
      label="Use this folder"
      failure={`Could not move ${project.name}`}
      take={(path) => call("project.move", { project: project.id, path })}
    />
  );
}

interface FolderDialogProps {
  title: string;
  description: string;
  label: string;
  failure: string;
  take: (folder: string) => Promise<unknown>;
}

function FolderDialog({ title, description, label, failure, take }: FolderDialogProps) {
  const [path, setPath] = useState("");
  const { pending, error, submit } = useSubmit(failure);
  const choose = (folder: string) => submit(() => take(folder));
  const disabled = pending || !path.trim();
  return (
    <Dialog
      {...{ title, description, error }}
      submit={{ label, run: () => choose(path.trim()), disabled }}
    >
      <PathField path={path} onChange={setPath} onPick={choose} />
    </Dialog>
  );
}

export function RemoveProjectDialog({ project }: { project: Project }) {
  const { pending, error, submit } = useSubmit(`Could not remove ${project.name}`);
  const run = () => submit(() => call("project.remove", { project: project.id }));
  return (
    <Dialog
      title={`Remove “${project.name}”?`}
      description="It leaves Berth's list. None of its files or branches are touched."
      error={error}
      submit={{ label: "Remove project", run, disabled: pending }}
    />
  );
}
