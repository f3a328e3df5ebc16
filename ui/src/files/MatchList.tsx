import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { File } from "lucide-react";
import { useMemo, useState } from "react";
import { call } from "../api/call";
import { CursorList } from "../design/CursorList";
import { ErrorNotice } from "../design/Notice";
import { shortenLead } from "../search/wording";
import { showFile } from "../views/actions";
import { type MatchRow, matchRows, summariseMatches } from "./matches";
import { folderOf, shownName, shownPath } from "./paths";
import type { Question } from "./store";

const TYPING_MS = 120;
/** In characters, so that the match stays in view in a narrow panel. */
const LONGEST_LEAD = 14;

function useMatches(task: string, question: Question) {
  return useQuery({
    // No event asks again, since rows would move under the pointer. Enter in the field does.
    queryKey: ["matches", task, question],
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
      signal.throwIfAborted();
      return call("document.search", { task, ...question });
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
}

export function MatchList({ task, question }: { task: string; question: Question }) {
  const { data, error, isFetching } = useMatches(task, question);
  const [cursor, setCursor] = useState<string>();
  const rows = useMemo(() => matchRows(data?.matches ?? []), [data]);
  const open = ({ match: { path, line, column, matched } }: MatchRow) =>
    showFile(task, path, line, { column, length: matched.length });
  if (error) return <ErrorNotice banner error={error} />;
  return (
    <>
      <output className="match-summary hint">
        {data && !isFetching ? summariseMatches(data) : "Searching…"}
      </output>
      <CursorList
        label="Matches"
        rowHeight={24}
        onCursor={setCursor}
        onChoose={open}
        attributes={({ isHeading, match }) => ({
          className: "file-row",
          title: shownPath(match.path),
          "aria-level": isHeading ? 1 : 2,
        })}
        {...{ rows, cursor }}
      >
        {(row) => <Match {...row} />}
      </CursorList>
    </>
  );
}

function Match({ isHeading, match: { path, line, before, matched, after } }: MatchRow) {
  if (isHeading) {
    return (
      <>
        <File />
        <span className="truncate">{shownName(path)}</span>
        <small className="grow truncate">{shownPath(folderOf(path))}</small>
      </>
    );
  }
  return (
    <>
      <code className="grow truncate">
        {shortenLead(before, LONGEST_LEAD)}
        <mark>{matched}</mark>
        {after}
      </code>
      <small>{line}</small>
    </>
  );
}
