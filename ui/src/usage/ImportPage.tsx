import { useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { FolderOpen } from "lucide-react";
import { type FormEvent, useState } from "react";
import { SHELL } from "../agents/availability";
import { toApiError } from "../api/errors";
import type { ApiError, Imported } from "../api/generated";
import { agentsQuery } from "../api/queries";
import { Button } from "../design/Button";
import { SelectField, TextField } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { sentence } from "../design/wording";
import { MachineField } from "../machines/MachinePicker";
import { describeImport, IMPORT_FAILED, importUsage, useImport } from "./import";
import { whole } from "./money";
import { useView } from "./view";

export function ImportPage() {
  const latest = useImport();
  return (
    <div className="cost-body import">
      <hgroup>
        <h3>Import past transcripts</h3>
        <p className="muted">
          Adds what an agent used outside Berth, or before it. The files are only read, and no call
          is counted twice, however often you import it.
        </p>
      </hgroup>
      <ImportForm reading={latest.state === "reading"} />
      {latest.state === "failed" && <ErrorNotice title={IMPORT_FAILED} error={latest.error} />}
      <output>
        {latest.state === "reading" && (
          <p className="muted after-a-moment">Reading… It goes on if you close this view.</p>
        )}
        {latest.state === "done" && <Outcome imported={latest.imported} />}
      </output>
    </div>
  );
}

function ImportForm({ reading }: { reading: boolean }) {
  const [machine, setMachine] = useState<string>();
  const { data, error } = useQuery(agentsQuery(machine));
  const options = (data?.agents ?? [])
    .filter(({ name, launch_only }) => !launch_only && name !== SHELL)
    .map(({ name, label }) => ({ value: name, label }));
  const [chosen, choose] = useState<string>();
  const [path, setPath] = useState("");
  const [pickerError, setPickerError] = useState<ApiError>();
  const agent = chosen ?? options[0]?.value ?? "";
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (agent && !reading) void importUsage(agent, path.trim(), machine);
  };
  const problem = error ?? pickerError;
  return (
    <>
      <MachineField machine={machine} onChange={setMachine} />
      <form onSubmit={submit}>
        <SelectField label="Agent" options={options} value={agent} onChange={choose} />
        <TextField
          label="Folder or file"
          placeholder="Where the agent keeps them"
          value={path}
          onChange={setPath}
        />
        {!machine && <BrowseButton onPick={setPath} onError={setPickerError} />}
        <Button type="submit" variant="primary" disabled={!agent || reading}>
          Read transcripts
        </Button>
      </form>
      {problem && <ErrorNotice error={problem} />}
    </>
  );
}

interface BrowseProps {
  onPick: (path: string) => void;
  onError: (error: ApiError) => void;
}

function BrowseButton({ onPick, onError }: BrowseProps) {
  const [picking, setPicking] = useState(false);
  const browse = () => {
    setPicking(true);
    open({ directory: true, title: "Import transcripts" })
      .then((picked) => picked !== null && onPick(picked))
      .catch((thrown: unknown) => onError(toApiError(thrown)))
      .finally(() => setPicking(false));
  };
  return (
    <Button disabled={picking} onClick={browse}>
      <FolderOpen />
      Browse…
    </Button>
  );
}

function Outcome({ imported }: { imported: Imported }) {
  return (
    <ul className="card selectable">
      <li className="card-row">
        <div className="grow">
          <strong>{describeImport(imported)}</strong>
          <p className="hint">{imported.path}</p>
        </div>
        {imported.new_calls > 0 && (
          <Button onClick={() => useView.setState({ page: "Usage", period: "year" })}>
            Show the year
          </Button>
        )}
      </li>
      {imported.skipped.map(({ what, file, count }) => (
        <li key={`${what} ${file}`} className="card-row">
          <div className="grow">
            {sentence(what)}
            <p className="hint">{count > 1 ? `First in ${file}` : file}</p>
          </div>
          <span className="skipped">{whole(count)} skipped</span>
        </li>
      ))}
    </ul>
  );
}
