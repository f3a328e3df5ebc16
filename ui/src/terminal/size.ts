import type { Size } from "../api/generated";
import { TERMINAL_FONT } from "./font";

/** What surrounds the grid in the main area: the tab bar, padding and the scrollbar. */
const CHROME = { width: 26, height: 50 };

/** The size for a session that is about to start. Its terminal corrects it once it is shown. */
export function estimateSize(): Size | undefined {
  const main = document.querySelector("main");
  const context = document.createElement("canvas").getContext("2d");
  if (!main || !context) return undefined;
  // The same measurement as xterm's own.
  context.font = `${TERMINAL_FONT.fontSize}px ${TERMINAL_FONT.fontFamily}`;
  const cell = context.measureText("W");
  const cellHeight = Math.ceil(cell.fontBoundingBoxAscent + cell.fontBoundingBoxDescent);
  return {
    cols: Math.max(2, Math.floor((main.clientWidth - CHROME.width) / cell.width)),
    rows: Math.max(1, Math.floor((main.clientHeight - CHROME.height) / cellHeight)),
  };
}

export function sameSize(a: Size, b: Size | undefined): boolean {
  return a.cols === b?.cols && a.rows === b.rows;
}
