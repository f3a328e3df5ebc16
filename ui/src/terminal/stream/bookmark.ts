// Where the user is reading, in terms that outlast a snapshot, which renumbers every row.

import type { IBuffer, Terminal } from "@xterm/xterm";

/** A row is recognised by its text and that of the next few. */
const LANDMARK_ROWS = 3;

interface Landmark {
  rowsFromEnd: number;
  texts: string[];
}

export interface Bookmark {
  /** The top row in view, unless the view follows the output. */
  top?: Landmark;
  selection?: { start: Landmark; column: number; cells: number; text: string };
}

export function isScrolledBack({ buffer: { active } }: Terminal): boolean {
  return active.viewportY < active.baseY;
}

/** xterm scrolls from where its scrollbar is, which a resize leaves behind until it hits an end. */
export function scrollToRow(xterm: Terminal, row: number): void {
  const { length } = xterm.buffer.active;
  xterm.scrollLines(length);
  xterm.scrollLines(-length);
  xterm.scrollToLine(row);
}

export function placeBookmark(xterm: Terminal): Bookmark {
  const buffer = xterm.buffer.active;
  const range = xterm.getSelectionPosition();
  return {
    top: isScrolledBack(xterm) ? landmarkAt(buffer, buffer.viewportY, LANDMARK_ROWS) : undefined,
    selection: range && {
      start: landmarkAt(buffer, range.start.y, 1),
      column: range.start.x,
      cells: (range.end.y - range.start.y) * xterm.cols + range.end.x - range.start.x,
      text: xterm.getSelection(),
    },
  };
}

export function returnTo(xterm: Terminal, { top, selection }: Bookmark): void {
  const buffer = xterm.buffer.active;
  if (top) scrollToRow(xterm, findRow(buffer, top));
  if (!selection) return;
  xterm.select(selection.column, findRow(buffer, selection.start), selection.cells);
  if (xterm.getSelection() !== selection.text) xterm.clearSelection();
}

function textOf(buffer: IBuffer, row: number): string {
  return buffer.getLine(row)?.translateToString(true).trimEnd() ?? "";
}

function landmarkAt(buffer: IBuffer, row: number, length: number): Landmark {
  const texts = Array.from({ length }, (_, offset) => textOf(buffer, row + offset));
  return { rowsFromEnd: buffer.length - row, texts };
}

/** The likeliest row: as far from the end as before, or the nearest to that with the same text. */
function findRow(buffer: IBuffer, { rowsFromEnd, texts }: Landmark): number {
  const expected = Math.max(0, buffer.length - rowsFromEnd);
  const matches = (row: number) =>
    row >= 0 &&
    row < buffer.length &&
    texts.every((text, offset) => textOf(buffer, row + offset) === text);
  for (let distance = 0; distance < buffer.length; distance += 1) {
    if (matches(expected - distance)) return expected - distance;
    if (matches(expected + distance)) return expected + distance;
  }
  return expected;
}
