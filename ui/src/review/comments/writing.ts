// Comments that are being written or edited. They live here, since their rows come and go.

import { create } from "zustand";
import { call } from "../../api/call";
import type { Diff } from "../../api/generated";
import { withNewest } from "../newest";
import { renewReview } from "../queries";
import { passageOf } from "../sheet/moves";
import type { Cursor, Sheet } from "../sheet/sheet";
import { isSaved, type Note, type Unsaved } from "./note";

interface Writing {
  unsaved: Unsaved[];
  /** What has been typed, by the note's id. */
  texts: Record<string, string>;
  /** The note whose field is to take the keyboard. */
  wanted?: string;
}

/** Beyond this the oldest are dropped. */
const MOST_OPEN = 200;

export const useWriting = create<Writing>(() => ({ unsaved: [], texts: {} }));

let begun = 0;

export function setText(id: string, text: string): void {
  useWriting.setState(({ texts }) => ({
    texts: withNewest(texts, id, text, MOST_OPEN),
  }));
}

export function beginComment(sheet: Sheet, cursor: Cursor, { from, to }: Diff): void {
  const { file, lines } = cursor.at.section;
  const passage = passageOf(cursor);
  if (!lines || !passage) return;
  const { side, first, last } = passage;
  const note: Unsaved = {
    id: `unsaved ${(begun += 1)}`,
    task: sheet.task,
    ...(side === "old"
      ? { tree: from, path: file.old_path ?? file.path }
      : { tree: to, path: file.path }),
    side,
    line: first + 1,
    last_line: last + 1,
    lastLine: lines[side].remember(last),
  };
  for (const { id } of useWriting.getState().unsaved)
    if (!useWriting.getState().texts[id]) stopWriting(id);
  sheet.moveTo(cursor, "nearest");
  useWriting.setState(({ unsaved }) => ({ unsaved: [...unsaved, note].slice(-MOST_OPEN) }));
  editNote(note);
}

/** What the agent has been sent cannot be changed. */
export function editNote(note: Note): void {
  if (isSaved(note) && note.receipt) return;
  setText(note.id, useWriting.getState().texts[note.id] ?? (isSaved(note) ? note.text : ""));
  useWriting.setState({ wanted: note.id });
}

export function stopWriting(id: string): void {
  const { [id]: _, ...texts } = useWriting.getState().texts;
  useWriting.setState(({ unsaved }) => ({
    unsaved: unsaved.filter((note) => note.id !== id),
    texts,
  }));
}

/** The text is let go only once the core has it. Null deletes a comment. */
export async function saveNote(note: Note, text: string | null): Promise<void> {
  if (isSaved(note)) await call("comment.edit", { comment: note.id, text });
  else if (text !== null) {
    const { task, tree, path, side, line, last_line } = note;
    await call("comment.add", { task, tree, path, side, line, last_line, text });
  }
  await renewReview();
  stopWriting(note.id);
}
