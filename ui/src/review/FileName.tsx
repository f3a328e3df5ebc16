import "./files.css";
import type { ChangedFile } from "../api/generated";
import { shownPath } from "../files/paths";
import { LineCounts } from "../tasks/LineCounts";
import { changeOf, splitPath } from "./paths";

/** As in files.css. */
export const LIST_ROW_HEIGHT = 26;

/** For a list's row, whose text begins with a letter that means little when read aloud. */
export function spokenFile(file: ChangedFile) {
  return { "aria-label": shownPath(file.path), "aria-description": changeOf(file) };
}

export function ChangeLetter({ file }: { file: ChangedFile }) {
  const change = changeOf(file);
  return (
    <span className="change-letter" data-change={change} title={change}>
      {change[0]}
    </span>
  );
}

/** For a narrow list: the name, and then as much of its folder as fits. */
export function FileName({ path }: { path: string }) {
  const { folder, name } = splitPath(path);
  return (
    <span className="change-name grow truncate" title={folder + name}>
      {name} <small>{folder.slice(0, -1)}</small>
    </span>
  );
}

export function FileCounts({ file }: { file: ChangedFile }) {
  if (file.is_binary) return <small className="change-kind">binary</small>;
  return file.added + file.removed > 0 && <Counts {...file} />;
}

export function TotalCounts({ files }: { files: ChangedFile[] }) {
  const total = (of: "added" | "removed") => files.reduce((sum, file) => sum + file[of], 0);
  return <Counts added={total("added")} removed={total("removed")} />;
}

function Counts({ added, removed }: Pick<ChangedFile, "added" | "removed">) {
  return (
    <span className="change-counts">
      <LineCounts added={added} removed={removed} />
    </span>
  );
}
