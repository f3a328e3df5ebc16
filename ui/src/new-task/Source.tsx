import type { ProjectFolder } from "../api/generated";
import { Choice, SelectField, TextField } from "../design/Form";
import { useSettingsOn } from "../machines/settings";
import { BranchField } from "./BranchField";
import { type Draft, pullRequestIn, type Source } from "./draft";

interface Props {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
  folder: ProjectFolder | undefined;
}

const SOURCES: { value: Source; label: string }[] = [
  { value: "base", label: "A new branch" },
  { value: "branch", label: "An existing branch" },
  { value: "pull_request", label: "A pull request" },
];

/** What the task's worktree starts from. */
export function SourceFields({ draft, edit, folder }: Props) {
  const choose = (chosen: string) => {
    const source = SOURCES.find(({ value }) => value === chosen)?.value;
    if (source && source !== draft.source) edit({ source, start: "" });
  };
  return (
    <>
      <SelectField label="Work on" options={SOURCES} value={draft.source} onChange={choose} />
      <StartField {...{ draft, edit, folder }} />
    </>
  );
}

function StartField({ draft: { source, start }, edit, folder }: Props) {
  const field = { value: start, onChange: (text: string) => edit({ start: text }) };
  const current = folder?.kind === "repository" ? folder.current : null;
  switch (source) {
    case "base": {
      const placeholder = current ?? "What is checked out";
      return <BranchField label="Base branch" {...{ folder, placeholder, ...field }} />;
    }
    case "branch":
      return <BranchField label="Branch" placeholder="Local or remote" {...{ folder, ...field }} />;
    case "pull_request":
      return (
        <TextField
          label="Pull request"
          placeholder="Its number"
          aria-invalid={start.trim() !== "" && pullRequestIn(start) === undefined}
          {...field}
        />
      );
  }
}

export function FetchChoice({
  draft,
  edit,
  machine,
}: Omit<Props, "folder"> & { machine?: string }) {
  const byDefault = useSettingsOn(machine, (settings) => settings.tasks.fetch);
  return (
    <Choice
      type="checkbox"
      label="Fetch the base first"
      checked={draft.fetch ?? byDefault}
      onChange={(event) => edit({ fetch: event.target.checked })}
    />
  );
}
