import { useState } from "react";
import type { HunkAction } from "../../api/generated";
import { CursorList } from "../../design/CursorList";
import { showFile } from "../../views/actions";
import { changeHunks, whole } from "../actions";
import { ChangeLetter, FileCounts, FileName, LIST_ROW_HEIGHT, spokenFile } from "../FileName";
import { openReview } from "../open";
import { ChangeButtons } from "../RowButton";
import { actionsIn } from "../scopes";
import { type Entry, HEADINGS, scopeOf } from "./entries";

export function ChangeList({ task, entries }: { task: string; entries: Entry[] }) {
  const [cursor, setCursor] = useState<string>();
  const onKey = (key: string, entry: Entry) => {
    const action = actionsOn(entry).find((one) => KEYS[key]?.includes(one));
    // The cursor starts on a heading, where a stray key must not discard everything.
    if (!action || (action === "discard" && entry.kind !== "file")) return false;
    const at = entries.indexOf(entry);
    setCursor([entries[at + 1], entries[at - 1]].find((next) => next?.kind === "file")?.id);
    void changeHunks(task, action, filesOf(entry));
    return true;
  };
  return (
    <CursorList
      label="Changed files"
      rows={entries}
      rowHeight={LIST_ROW_HEIGHT}
      cursor={cursor}
      onCursor={setCursor}
      onChoose={(entry) => open(task, entry)}
      onKey={onKey}
      attributes={(entry) => (entry.kind === "file" ? spokenFile(entry.file) : {})}
    >
      {(entry) => <Row task={task} entry={entry} />}
    </CursorList>
  );
}

const KEYS: Record<string, HunkAction[]> = { s: ["stage", "unstage"], Delete: ["discard"] };

const actionsOn = ({ group }: Entry): HunkAction[] =>
  group === "staged" || group === "unstaged" ? actionsIn({ kind: group }) : [];

function filesOf(entry: Entry) {
  if (entry.kind === "conflict") return [];
  return (entry.kind === "file" ? [entry.file] : entry.files).map(whole);
}

function open(task: string, entry: Entry): void {
  if (entry.kind === "conflict") showFile(task, entry.path);
  else openReview(task, scopeOf(entry.group), entry.kind === "file" ? entry.file.path : undefined);
}

function Row({ task, entry }: { task: string; entry: Entry }) {
  const actions = actionsOn(entry);
  return (
    <div className="change-row" data-kind={entry.kind} data-group={entry.group}>
      <Label entry={entry} />
      {actions.length > 0 && (
        <span className="change-buttons" onClick={(event) => event.stopPropagation()}>
          <ChangeButtons
            {...{ task, actions }}
            what={entry.kind === "heading" ? "all" : "file"}
            files={filesOf(entry)}
          />
        </span>
      )}
    </div>
  );
}

function Label({ entry }: { entry: Entry }) {
  switch (entry.kind) {
    case "heading":
      return (
        <span className="grow truncate">
          {HEADINGS[entry.group]} <small>{entry.count.toLocaleString("en")}</small>
        </span>
      );
    case "conflict":
      return (
        <>
          <span className="change-letter" data-change="Conflicted" title="In conflict">
            !
          </span>
          <FileName path={entry.path} />
        </>
      );
    case "file":
      return (
        <>
          <ChangeLetter file={entry.file} />
          <FileName path={entry.file.path} />
          <FileCounts file={entry.file} />
        </>
      );
  }
}
