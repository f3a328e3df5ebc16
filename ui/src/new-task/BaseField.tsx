import { Autocomplete } from "@base-ui/react/autocomplete";
import { GitBranch } from "lucide-react";
import { useMemo } from "react";
import type { ProjectFolder } from "../api/generated";
import { Field, LITERAL_TEXT } from "../design/Form";
import { matchBranches, MOST_SHOWN } from "./branches";

interface Props {
  folder: ProjectFolder | undefined;
  disabled: boolean;
  value: string;
  onChange: (base: string) => void;
}

/** Suggests branches, and takes any tag or commit too. Empty means what is checked out. */
export function BaseField({ folder, disabled, value, onChange }: Props) {
  const repository = folder?.kind === "repository" ? folder : undefined;
  const matches = useMemo(
    () => matchBranches(repository?.branches ?? [], value),
    [repository, value],
  );
  const hidden = matches.length - MOST_SHOWN;
  return (
    <Field label="Base branch">
      {(id) => (
        <Autocomplete.Root
          items={matches.slice(0, MOST_SHOWN)}
          filter={null}
          openOnInputClick
          disabled={disabled}
          value={disabled ? "" : value}
          onValueChange={onChange}
        >
          <Autocomplete.Input
            id={id}
            className="input"
            aria-label="Base branch"
            placeholder={disabled ? "None" : (repository?.current ?? "What is checked out")}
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
