// The rows in which one file's diff is shown.

import type { Hunk, Side } from "../../api/generated";
import { type Note, placeOf } from "../comments/note";
import type { Lines } from "./content";

/** Lines count from 0. In a unified diff a changed row has one side. */
export interface LineRow {
  kind: "line";
  key: string;
  old?: number;
  new?: number;
  /** Its place in `hunks`, for a changed row. */
  hunk?: number;
  startsHunk?: boolean;
}

/** Unchanged lines that are not shown. */
export interface GapRow {
  kind: "gap";
  key: string;
  old: number;
  new: number;
  count: number;
  isFirst: boolean;
  isLast: boolean;
}

export type Row =
  | LineRow
  | GapRow
  | { kind: "note"; key: string; note: Note }
  | { kind: "remark"; key: string; text: string }
  | { kind: "header" | "body" | "pending"; key: string };

/** From the first line up to the second, on the old side. */
export type Range = readonly [from: number, to: number];

export interface Showing {
  split: boolean;
  revealed: readonly Range[];
  notes: readonly Note[];
}

const CONTEXT = 3;
/** Hiding fewer lines than this would save no room. */
const SMALLEST_GAP = 3;

export const noteRow = (note: Note): Row => ({ kind: "note", key: `note ${note.id}`, note });

export const hunkOf = (row: Row | undefined) => (row?.kind === "line" ? row.hunk : undefined);

export function lineRows(lines: Lines, showing: Showing): Row[] {
  const shown = [...showing.revealed, ...aroundNotes(lines, showing.notes)];
  const parts: Row[][] = [];
  let [old, now] = [0, 0];
  lines.hunks.forEach((hunk, index) => {
    parts.push(unchanged(lines, [old, hunk.old_start], now - old, shown));
    parts.push(changed(hunk, index, showing.split));
    [old, now] = [hunk.old_start + hunk.old_count, hunk.new_start + hunk.new_count];
  });
  parts.push(unchanged(lines, [old, lines.old.count], now - old, shown));
  return withNotes(parts.flat(), lines, showing.notes);
}

const line = (old: number | undefined, now: number | undefined): LineRow => ({
  kind: "line",
  key: `${old ?? ""}:${now ?? ""}`,
  old,
  new: now,
});

const times = <Item>(length: number, make: (step: number) => Item) =>
  Array.from({ length }, (_, step) => make(step));

function changed(hunk: Hunk, index: number, split: boolean): Row[] {
  const old = (step: number) => (step < hunk.old_count ? hunk.old_start + step : undefined);
  const now = (step: number) => (step < hunk.new_count ? hunk.new_start + step : undefined);
  const rows = split
    ? times(Math.max(hunk.old_count, hunk.new_count), (step) => line(old(step), now(step)))
    : [
        ...times(hunk.old_count, (step) => line(old(step), undefined)),
        ...times(hunk.new_count, (step) => line(undefined, now(step))),
      ];
  return rows.map((row, step) => Object.assign(row, { hunk: index, startsHunk: step === 0 }));
}

/** `shift` leads from an old line to the same line on the new side. */
function unchanged(lines: Lines, [from, to]: Range, shift: number, shown: Range[]): Row[] {
  const opens = from === 0 && from + shift === 0;
  const closes = to === lines.old.count && to + shift === lines.new.count;
  const wanted: Range[] = [
    ...shown,
    [from, opens ? from : from + CONTEXT],
    [closes ? to : to - CONTEXT, to],
  ];
  const parts: Row[][] = [];
  let at = from;
  const showUpTo = (end: number) => {
    parts.push(times(end - at, (step) => line(at + step, at + step + shift)));
    at = end;
  };
  for (const [start, end] of gapsBetween(wanted, from, to)) {
    showUpTo(start);
    const ends = { isFirst: opens && start === from, isLast: closes && end === to };
    const place = { old: start, new: start + shift, count: end - start };
    parts.push([{ kind: "gap", key: `gap ${start}`, ...place, ...ends }]);
    at = end;
  }
  showUpTo(to);
  return parts.flat();
}

function gapsBetween(ranges: Range[], from: number, to: number): Range[] {
  const gaps: Range[] = [];
  let at = from;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (Math.min(start, to) - at >= SMALLEST_GAP) gaps.push([at, Math.min(start, to)]);
    at = Math.max(at, end);
  }
  return gaps;
}

/** The same line on the other side, or where it would be. */
export function across(hunks: Hunk[], side: Side, index: number): number {
  const other = side === "old" ? "new" : "old";
  const hunk = hunks.findLast((candidate) => candidate[`${side}_start`] <= index);
  if (!hunk) return index;
  const beyond = index - hunk[`${side}_start`] - hunk[`${side}_count`];
  return hunk[`${other}_start`] + (beyond < 0 ? 0 : hunk[`${other}_count`] + beyond);
}

function aroundNotes(lines: Lines, notes: readonly Note[]): Range[] {
  return notes.map((note) => {
    const { side, first, last } = placeOf(note, lines);
    const old = (index: number) => (side === "old" ? index : across(lines.hunks, side, index));
    return [old(first) - 1, old(last) + 2];
  });
}

/** Each goes under its last line. One whose side has no lines left goes first. */
function withNotes(rows: Row[], lines: Lines, notes: readonly Note[]): Row[] {
  const merged = [...rows];
  for (const note of notes.toReversed()) {
    const { side, last } = placeOf(note, lines);
    const under = merged.findIndex((row) => row.kind === "line" && row[side] === last);
    merged.splice(under + 1, 0, noteRow(note));
  }
  return merged;
}
