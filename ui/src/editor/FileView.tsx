// The root of the editor's chunk, which is loaded when the first file is opened.

import "./editor.css";
import { useQuery } from "@tanstack/react-query";
import { SquareArrowOutUpRight } from "lucide-react";
import { useState } from "react";
import type { Document } from "../api/generated";
import { ON_MAC } from "../app/platform";
import { Button, IconButton } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { byteSize } from "../design/wording";
import { openInOwnEditor } from "../files/actions";
import { shownPath } from "../files/paths";
import { documentQuery } from "../files/queries";
import { useLayout } from "../layout/store";
import { focusPane } from "../workspace/focus";
import { Clash } from "./Clash";
import { Comparison } from "./Comparison";
import { clashes, draftsThatFit, type FileId } from "./drafts";
import { NotText } from "./NotText";
import { save, useIsSaving } from "./saving";
import { type Spot, useDraft } from "./store";
import { TextEditor } from "./TextEditor";

const TOO_LARGE = [
  "This edit is too large for Berth to keep when the window closes.",
  "Save it before then.",
];

export function FileView({ task, path }: FileId) {
  const { data: disk, error, refetch, isFetching } = useQuery(documentQuery(task, path));
  const draft = useDraft({ task, path });
  const isKept = useLayout(({ drafts }) => !draft || draftsThatFit(drafts).includes(draft));
  const isSaving = useIsSaving({ task, path });
  const [comparing, setComparing] = useState(false);
  const [caret, setCaret] = useState<Spot>();
  const text = disk?.kind === "text" ? disk : undefined;
  const clash = draft && disk && !isSaving && clashes(draft, disk);
  if (comparing && !clash) setComparing(false);
  const body = () => {
    if (comparing && draft && text)
      return <Comparison path={path} theirs={text.text} mine={draft.text} />;
    if (draft ?? text)
      return (
        <TextEditor disk={text} isFresh={!isFetching} onCaret={setCaret} {...{ task, path }} />
      );
    if (disk && disk.kind !== "text") return <NotText {...{ task, path, disk }} />;
    return (
      <div className="grow">
        {!error && <p className="nothing-found after-a-moment">Reading the file…</p>}
      </div>
    );
  };
  return (
    <>
      {error && (
        <ErrorNotice banner title="Could not read the file" error={error}>
          <Button onClick={() => void refetch()}>Try again</Button>
        </ErrorNotice>
      )}
      {clash && <Clash onCompare={setComparing} {...{ draft, disk, comparing }} />}
      {!isKept && <Notice banner tone="warning" lines={TOO_LARGE} />}
      {body()}
      <FileBar canSave={Boolean(draft && !clash)} caret={text && caret} {...{ task, path, disk }} />
    </>
  );
}

interface BarProps extends FileId {
  disk: Document | undefined;
  caret: Spot | undefined;
  canSave: boolean;
}

function FileBar({ task, path, disk, caret, canSave }: BarProps) {
  const onSave = () => {
    void save({ task, path });
    focusPane();
  };
  return (
    <div className="file-bar">
      <span className="grow truncate selectable">{shownPath(path)}</span>
      {canSave && (
        <Button variant="quiet" onClick={onSave}>
          Save
          <kbd aria-hidden>{ON_MAC ? "⌘S" : "Ctrl+S"}</kbd>
        </Button>
      )}
      {caret && <span title="Line and column">{`${caret.line}:${caret.column}`}</span>}
      {disk && factsOf(disk).map((fact) => <span key={fact}>{fact}</span>)}
      <IconButton
        label="Open in my editor"
        icon={SquareArrowOutUpRight}
        onClick={() => void openInOwnEditor(task, path, caret?.line)}
      />
    </div>
  );
}

function factsOf(disk: Document): string[] {
  if (disk.kind === "missing") return [];
  if (disk.kind !== "text") return [byteSize(disk.size)];
  const endings = disk.line_ending === "mixed" ? "Mixed line endings" : disk.line_ending;
  return [...(disk.is_read_only ? ["Read-only"] : []), disk.encoding, endings];
}
