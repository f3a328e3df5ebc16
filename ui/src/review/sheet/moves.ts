// Moves a sheet's cursor, and reads what it is on.

import type { Side } from "../../api/generated";
import type { Passage } from "../comments/note";
import { loadContent, MOST_LINES } from "./content";
import { Mark } from "./mark";
import { across, type GapRow, type Row } from "./rows";
import type { Section } from "./section";
import type { Cursor, Sheet } from "./sheet";

export type Step = 1 | -1;

const neighbour = ({ sections }: Sheet, section: Section, step: Step) =>
  sections[sections.indexOf(section) + step];

export function stepRow(sheet: Sheet, step: Step, selecting = false): void {
  const { here } = sheet;
  if (!here) return;
  const { section, index } = here.at;
  if (selecting) {
    const next = nextRow(section, index, step, ({ kind }) => kind === "line");
    if (next) sheet.moveTo({ ...here, at: next, from: here.from ?? here.at }, "nearest");
    return;
  }
  const beyond = neighbour(sheet, section, step);
  const at =
    nextRow(section, index, step, () => true) ??
    (beyond && new Mark(beyond, step > 0 ? 0 : beyond.rows.length - 1));
  sheet.moveTo({ at: at ?? here.at, side: here.side }, "nearest");
}

function nextRow(section: Section, from: number, step: Step, fits: (row: Row) => boolean) {
  for (let index = from + step; ; index += step) {
    const row = section.rows[index];
    if (!row) return undefined;
    if (fits(row)) return new Mark(section, index);
  }
}

/** Going back, the first stop is the top of the file that is being read. */
export function stepFile(sheet: Sheet, step: Step): void {
  const { here } = sheet;
  if (!here) return;
  const { section, index } = here.at;
  const next = step < 0 && index > 0 ? section : (neighbour(sheet, section, step) ?? section);
  sheet.moveTo({ at: new Mark(next, 0), side: here.side }, "top");
}

export function goToUnviewed(sheet: Sheet, after: Section): void {
  const later = sheet.sections.slice(sheet.sections.indexOf(after) + 1);
  const next = later.find(({ file }) => !file.viewed) ?? after;
  sheet.moveTo({ at: new Mark(next, 0), side: sheet.cursor?.side ?? "new" }, "top");
}

const startsHunk = (row: Row) => row.kind === "line" && row.startsHunk === true;

/** Passes over collapsed files. One without hunks, such as an image, is a stop itself. */
export async function stepHunk(sheet: Sheet, step: Step): Promise<void> {
  const { here, cursor } = sheet;
  if (!here) return;
  let section: Section | undefined = here.at.section;
  let at = nextRow(section, here.at.index, step, startsHunk);
  while (!at && (section = neighbour(sheet, section, step))) {
    const next = section;
    if (!next.isOpen) continue;
    const { file } = next;
    const content = next.content ?? (await loadContent(sheet.task, file));
    if (sheet.cursor !== cursor || next.file !== file) return;
    if (!next.content) next.setContent(content);
    at = nextRow(next, step > 0 ? 0 : next.rows.length, step, startsHunk) ?? new Mark(next, 0);
  }
  if (at) sheet.moveTo({ at, side: here.side }, "ahead");
}

export function setOpen(sheet: Sheet, section: Section, isOpen: boolean | undefined): void {
  sheet.moveTo({ at: new Mark(section, 0), side: sheet.cursor?.side ?? "new" }, "nearest");
  sheet.change(() => section.setOpen(isOpen));
}

export const LINES_PER_REVEAL = 20;

export function revealGap(sheet: Sheet, section: Section, gap: GapRow, end?: "top" | "bottom") {
  const [from, to] = [gap.old, gap.old + gap.count];
  const most = end ? LINES_PER_REVEAL : MOST_LINES;
  sheet.change(() =>
    section.reveal([
      end === "bottom" ? Math.max(from, to - most) : from,
      end === "bottom" ? to : Math.min(to, from + most),
    ]),
  );
}

/** The lines that the cursor is on or has selected. They lie on one side. */
export function passageOf({ at, from = at, side: preferred }: Cursor): Passage | undefined {
  const [first, last] = [Math.min(at.index, from.index), Math.max(at.index, from.index)];
  const rows = at.section.rows.slice(first, last + 1);
  for (const side of [preferred, preferred === "new" ? "old" : "new"] satisfies Side[]) {
    const lines = rows.flatMap((row) => (row.kind === "line" ? (row[side] ?? []) : []));
    if (lines[0] !== undefined) return { side, first: lines[0], last: lines.at(-1) ?? lines[0] };
  }
  return undefined;
}

/** Counted from 1, in the file as it is at the diff's end. */
export function newLineOf(cursor: Cursor): number | undefined {
  const hunks = cursor.at.section.lines?.hunks ?? [];
  const passage = passageOf(cursor);
  if (!passage) return hunks[0] && hunks[0].new_start + 1;
  return 1 + (passage.side === "new" ? passage.first : across(hunks, "old", passage.first));
}
