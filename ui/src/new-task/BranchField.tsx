import { Autocomplete } from "@base-ui/react/autocomplete";
import { GitBranch } from "lucide-react";
import { useMemo } from "react";
import type { ProjectFolder } from "../api/generated";
import { Field, LITERAL_TEXT } from "../design/Form";
import { matchBranches, MOST_SHOWN } from "./branches";

interface Props {
  label: string;
  placeholder: string;
  folder: ProjectFolder | undefined;
  value: string;
  onChange: (branch: string) => void;
}

/** Suggests branches, and takes any other text too. */
export function BranchField({ label, placeholder, folder, value, onChange }: Props) {
  const repository = folder?.kind === "repository" ? folder : undefined;
  const matches = useMemo(
    () => matchBranches(repository?.branches ?? [], value),
    [repository, value],
  );
  const hidden = matches.length - MOST_SHOWN;
  return (
    <Field label={label}>
      {(id) => (
        <Autocomplete.Root
          items={matches.slice(0, MOST_SHOWN)}
          filter={null}
          openOnInputClick
          value={value}
          onValueChange={onChange}
        >
          <Autocomplete.Input
            id={id}
            className="input"
            aria-label={label}
            placeholder={placeholder}
            {...LITERAL_TEXT}
          />
          <Autocomplete.Portal>
            <Autocomplete.Positioner className="positioner" align="start" sideOffset={4}>
              <Autocomplete.Popup className="popup branches raised">
                <Autocomplete.List>{(branch: string) => branchItem(branch)}</Autocomplete.List>
                {hidden > 0 && <p className="popup-item hint">{hidden} more. Type to narrow.</p>}
              </Autocomplete.Popup>
            </Autocomplete.Positioner>
          </Autocomplete.Portal>
        </Autocomplete.Root>
      )}
    </Field>
  );
}

function branchItem(branch: string) {
  return (
    <Autocomplete.Item key={branch} value={branch} className="popup-item">
      <GitBranch />
      <span className="truncate">{branch}</span>
    </Autocomplete.Item>
  );
}
