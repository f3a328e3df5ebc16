// What the keys, the buttons and the palette do in a diff.

import type { Diff, DiffScope, HunkAction, Side } from "../api/generated";
import { showFile } from "../views/actions";
import { changeHunks, markViewed, oneHunk, whole } from "./actions";
import { beginComment, editNote } from "./comments/writing";
import type { Act } from "./keys";
import { actionsIn } from "./scopes";
import {
  goToUnviewed,
  newLineOf,
  revealGap,
  setOpen,
  stepFile,
  stepHunk,
  stepRow,
} from "./sheet/moves";
import { hunkOf } from "./sheet/rows";
import type { Section } from "./sheet/section";
import type { Cursor, Sheet } from "./sheet/sheet";

/** What a sheet shows, where the user can also act on it. */
export interface Review {
  scope: DiffScope;
  diff: Diff;
}

type Action = (sheet: Sheet, here: Cursor, review: Review | undefined) => unknown;

const ACTIONS: Record<Act, Action> = {
  down: (sheet) => stepRow(sheet, 1),
  up: (sheet) => stepRow(sheet, -1),
  selectDown: (sheet) => stepRow(sheet, 1, true),
  selectUp: (sheet) => stepRow(sheet, -1, true),
  nextHunk: (sheet) => stepHunk(sheet, 1),
  previousHunk: (sheet) => stepHunk(sheet, -1),
  nextFile: (sheet) => stepFile(sheet, 1),
  previousFile: (sheet) => stepFile(sheet, -1),
  left: (sheet, here) => goAside(sheet, here, "old"),
  right: (sheet, here) => goAside(sheet, here, "new"),
  enter,
  open: (sheet, here, review) => review && openInEditor(sheet, here),
  viewed: (sheet, { at }, review) => review && toggleViewed(sheet, at.section),
  comment: (sheet, here, review) => review && beginComment(sheet, here, review.diff),
  stageHunk: changing(["stage", "unstage"], "hunk"),
  stageFile: changing(["stage", "unstage"], "file"),
  discardHunk: changing(["discard"], "hunk"),
  discardFile: changing(["discard"], "file"),
};

export function act(name: Act, sheet: Sheet, review: Review | undefined): void {
  if (sheet.here) ACTIONS[name](sheet, sheet.here, review);
}

function goAside(sheet: Sheet, here: Cursor, side: Side): void {
  const { section, row } = here.at;
  if (row?.kind === "line" && section.isSplit) sheet.moveTo({ ...here, side }, "nearest");
  else if (side === "old" || !section.isOpen) setOpen(sheet, section, side === "new");
}

function enter(sheet: Sheet, here: Cursor, review: Review | undefined): void {
  const { section, row } = here.at;
  if (row?.kind === "header") setOpen(sheet, section, !section.isOpen);
  else if (row?.kind === "gap") revealGap(sheet, section, row);
  else if (row?.kind === "note") editNote(row.note);
  else if (review) openInEditor(sheet, here);
}

export function openInEditor({ task }: Sheet, cursor: Cursor): void {
  const { file } = cursor.at.section;
  if (file.new) showFile(task, file.path, newLineOf(cursor));
}

export function toggleViewed(sheet: Sheet, section: Section, goOn = true): void {
  const { file } = section;
  markViewed(sheet.task, file, !file.viewed);
  setOpen(sheet, section, undefined);
  if (goOn && !file.viewed) goToUnviewed(sheet, section);
}

/** Only where the user has put the cursor, and can see it. */
function changing(wanted: HunkAction[], extent: "hunk" | "file"): Action {
  return (sheet, here, review) => {
    const action = review && actionsIn(review.scope).find((one) => wanted.includes(one));
    if (!action || here !== sheet.cursor) return;
    const { row, section } = here.at;
    const hunk = hunkOf(row);
    if (extent === "file") void changeHunks(sheet.task, action, [whole(section.file)]);
    else if (hunk !== undefined)
      void changeHunks(sheet.task, action, [oneHunk(section.file, hunk)]);
  };
}
