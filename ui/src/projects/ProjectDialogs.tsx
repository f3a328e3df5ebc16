import { useState } from "react";
import { call } from "../api/call";
import type { Project } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { addProject } from "./actions";
import { PathField } from "./PathField";

export function AddProjectDialog() {
  const [path, setPath] = useState("");
  const { pending, error, submit } = useSubmit("Could not add the project");
  const add = (folder: string) => submit(() => addProject(folder));
  return (
    <Dialog
      title="Add project"
      description="A git repository, or any folder."
      error={error}
      submit={{
        label: "Add project",
        run: () => add(path.trim()),
        disabled: pending || !path.trim(),
      }}
    >
      <PathField path={path} onChange={setPath} onPick={add} />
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
