// What belongs to a review, and has no place in its diff.

import type { Diff, LeftOut } from "../api/generated";
import { Notice } from "../design/Notice";
import { count } from "../design/wording";
import { focusPane } from "../workspace/focus";
import { isOn, isSaved, isUnsent, type Note } from "./comments/note";
import { NoteCard } from "./comments/NoteCard";
import { shownPath } from "../files/paths";

export function Apart({ diff, notes }: { diff: Diff; notes: Note[] }) {
  const elsewhere = notes.filter(
    (note) => (!isSaved(note) || isUnsent(note)) && !diff.files.some((file) => isOn(note, file)),
  );
  return (
    <>
      <LeftOutNotice leftOut={diff.left_out} />
      {elsewhere.length > 0 && (
        <details className="desk-apart">
          <summary>{count(elsewhere.length, "unsent comment")} on files outside this diff</summary>
          {elsewhere.map((note) => (
            <NoteCard key={note.id} note={note} isApart onLeave={focusPane} />
          ))}
        </details>
      )}
    </>
  );
}

const MOST_NAMED = 100;

export function LeftOutNotice({ leftOut }: { leftOut: LeftOut[] }) {
  if (leftOut.length === 0) return null;
  const named = leftOut.slice(0, MOST_NAMED);
  const lines = named.map(
    ({ path, reason }) => `“${shownPath(path)}” was left out because ${reason}.`,
  );
  if (leftOut.length > named.length) lines.push(`And ${leftOut.length - named.length} more.`);
  return <Notice banner tone="warning" lines={[lines.join("\n")]} />;
}
