import type { ChangedFile, Comment, Side } from "../../api/generated";
import type { Lines } from "../sheet/content";
import type { Remembered } from "../sheet/text";

/** A comment that is being written, and that the core does not have yet. */
export interface Unsaved {
  id: string;
  task: string;
  /** With `path`, names the text in which its lines were chosen. */
  tree: string;
  path: string;
  side: Side;
  /** As in a `Comment`. */
  line: number;
  last_line: number;
  /** Finds its last line after the file has changed. */
  lastLine: Remembered;
}

export type Note = Comment | Unsaved;

export const isSaved = (note: Note): note is Comment => "text" in note;

export const isUnsent = ({ receipt }: Comment) => receipt === null;

export function isOn({ path }: Note, file: ChangedFile): boolean {
  return path === file.path || path === file.old_path;
}

/** Lines of one side, counted from 0. */
export interface Passage {
  side: Side;
  first: number;
  last: number;
}

export function placeOf(note: Note, lines: Lines): Passage {
  const text = lines[note.side];
  const last = isSaved(note) ? Math.min(note.last_line, text.count) - 1 : text.find(note.lastLine);
  return { side: note.side, first: Math.max(0, last - (note.last_line - note.line)), last };
}

export function describeLines({ side, line, last_line }: Note): string {
  const numbers = line === last_line ? `line ${line}` : `lines ${line} to ${last_line}`;
  return side === "old" ? `old ${numbers}` : numbers;
}
