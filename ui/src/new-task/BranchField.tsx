import { GitBranch } from "lucide-react";
import { useMemo } from "react";
import type { ProjectFolder } from "../api/generated";
import { SuggestField } from "../design/SuggestField";
import { matchNames } from "../design/suggestions";

interface Props {
  label: string;
  placeholder: string;
  folder: ProjectFolder | undefined;
  value: string;
  onChange: (branch: string) => void;
}

export function BranchField({ folder, ...field }: Props) {
  const repository = folder?.kind === "repository" ? folder : undefined;
  const matches = useMemo(
    () => matchNames(repository?.branches ?? [], field.value),
    [repository, field.value],
  );
  return (
    <SuggestField matches={matches} {...field}>
      {branchItem}
    </SuggestField>
  );
}

function branchItem(branch: string) {
  return (
    <>
      <GitBranch />
      <span className="truncate">{branch}</span>
    </>
  );
}
