import "./projects.css";
import { FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../design/Button";
import { TextField } from "../design/Form";
import { onMachine } from "../machines/standing";
import { showFailure } from "../toasts/show";
import { pickFolder } from "./actions";

interface Props {
  path: string;
  onChange: (path: string) => void;
  /** A folder was chosen in the system's picker. */
  onPick: (path: string) => void;
  /** The folder is on this other machine, which the system's picker cannot show. */
  machine?: string;
  children?: ReactNode;
}

export function PathField({ path, onChange, onPick, machine, children }: Props) {
  // The picker is not modal on Linux, so a second click would ask for a second one.
  const [picking, setPicking] = useState(false);
  const browse = async () => {
    setPicking(true);
    try {
      const picked = await pickFolder();
      if (picked === null) return;
      onChange(picked);
      onPick(picked);
    } catch (error) {
      showFailure("Could not open the folder picker", error);
    } finally {
      setPicking(false);
    }
  };
  return (
    <div className="path-field">
      <TextField
        label={onMachine("Project folder", machine)}
        placeholder="~/code/my-app"
        data-default
        value={path}
        onChange={onChange}
      />
      {machine === undefined && (
        <Button disabled={picking} onClick={() => void browse()}>
          <FolderOpen />
          Browse…
        </Button>
      )}
      {children}
    </div>
  );
}
