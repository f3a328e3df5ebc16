// A buffer's rows as the lines that the program wrote.

import type { IBuffer, IBufferCellPosition } from "@xterm/xterm";

export interface Line {
  firstRow: number;
  /** The text of each row that it wraps over. */
  rows: string[];
  text: string;
}

/** The line through `row`, cut off `reach` rows either side of it. */
export function lineAt(buffer: IBuffer, row: number, reach = Infinity): Line {
  const continues = (at: number) => at < buffer.length && buffer.getLine(at)?.isWrapped;
  let firstRow = row;
  let lastRow = row;
  while (firstRow > 0 && row - firstRow < reach && continues(firstRow)) firstRow -= 1;
  while (lastRow - row < reach && continues(lastRow + 1)) lastRow += 1;
  const rows = Array.from(
    { length: lastRow - firstRow + 1 },
    (_, offset) => buffer.getLine(firstRow + offset)?.translateToString(true) ?? "",
  );
  return { firstRow, rows, text: rows.join("") };
}

/** The cells of a part of a line's text, counted from 0. `end` is just past the last one. */
export function cellsOf(buffer: IBuffer, line: Line, index: number, length: number) {
  const start = cellAt(buffer, line, index);
  const last = cellAt(buffer, line, index + Math.max(0, length - 1));
  const lastWidth = buffer.getLine(last.y)?.getCell(last.x)?.getWidth() ?? 1;
  return { start, end: { x: last.x + lastWidth, y: last.y } };
}

function cellAt(buffer: IBuffer, { firstRow, rows }: Line, index: number): IBufferCellPosition {
  let remaining = index;
  let y = firstRow;
  for (const { length } of rows.slice(0, -1)) {
    if (remaining < length) break;
    remaining -= length;
    y += 1;
  }
  const row = buffer.getLine(y);
  let x = 0;
  for (let cell; (cell = row?.getCell(x)); x += cell.getWidth() || 1) {
    remaining -= cell.getChars().length || 1;
    if (remaining < 0) break;
  }
  return { x, y };
}
