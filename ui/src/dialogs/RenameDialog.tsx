import { useState } from "react";
import { TextField } from "../design/Form";
import { Dialog } from "./Dialog";
import { useSubmit } from "./useSubmit";

interface Props {
  title: string;
  description?: string;
  current: string;
  rename: (name: string) => Promise<unknown>;
}

export function RenameDialog({ title, description, current, rename }: Props) {
  const [name, setName] = useState(current);
  const { pending, error, submit } = useSubmit(`Could not rename ${current}`);
  const run = () => submit(() => rename(name.trim()));
  return (
    <Dialog
      title={title}
      description={description}
      error={error}
      submit={{ label: "Rename", run, disabled: pending || !name.trim() }}
    >
      <TextField label="Name" data-default value={name} onChange={setName} />
    </Dialog>
  );
}
