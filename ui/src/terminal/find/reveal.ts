import type { IBuffer, Terminal } from "@xterm/xterm";
import type { MatchedLine } from "../../api/generated";
import { cellsOf, type Line, lineAt } from "../lines";
import { scrollToRow } from "../stream/bookmark";

/** Scrolls to a line that a search over all sessions found, and selects the match in it. */
export function reveal(xterm: Terminal, { before, matched, after, later_copies }: MatchedLine) {
  const buffer = xterm.buffer.active;
  const text = before + matched + after;
  const line = findFromEnd(buffer, text, later_copies);
  if (!line) return false;
  const index = line.text.indexOf(text) + before.length;
  const { start, end } = cellsOf(buffer, line, index, matched.length);
  scrollToRow(xterm, Math.max(0, start.y - Math.floor(xterm.rows / 2)));
  xterm.select(start.x, start.y, (end.y - start.y) * xterm.cols + end.x - start.x);
  flashRow(xterm, start.y);
  return true;
}

function findFromEnd(buffer: IBuffer, text: string, laterCopies: number): Line | undefined {
  let toSkip = laterCopies;
  for (let row = buffer.length - 1; row >= 0;) {
    const line = lineAt(buffer, row);
    if (line.text.includes(text) && toSkip-- === 0) return line;
    row = line.firstRow - 1;
  }
  return undefined;
}

function flashRow(xterm: Terminal, row: number): void {
  const { baseY, cursorY } = xterm.buffer.active;
  const marker = xterm.registerMarker(row - baseY - cursorY);
  xterm.registerDecoration({ marker, width: xterm.cols })?.onRender((element) => {
    element.classList.add("revealed-row");
    element.onanimationend = () => marker.dispose();
  });
}
