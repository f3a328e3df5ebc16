import type { Size } from "../api/generated";
import { terminalFont } from "./font";

export interface Box {
  width: number;
  height: number;
}

/** Around the grid: the padding in terminal.css, and xterm's scrollbar. */
const MARGINS = { width: 26, height: 12 };
const TAB_BAR_HEIGHT = 38;

/** How many cells fit in a terminal's box. */
export function sizeThatFits(box: Box, cell: Box): Size {
  return {
    cols: Math.max(2, Math.floor((box.width - MARGINS.width) / cell.width)),
    rows: Math.max(1, Math.floor((box.height - MARGINS.height) / cell.height)),
  };
}

/** The size for a session that is about to start. Its terminal corrects it once it is shown. */
export function estimateSize(box = mainArea()): Size | undefined {
  const context = document.createElement("canvas").getContext("2d");
  if (!box || !context) return undefined;
  // The same measurement as xterm's own.
  const { fontSize, fontFamily } = terminalFont();
  context.font = `${fontSize}px ${fontFamily}`;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText("W");
  const height = Math.ceil(fontBoundingBoxAscent + fontBoundingBoxDescent);
  return sizeThatFits(box, { width, height });
}

function mainArea(): Box | undefined {
  const main = document.querySelector("main");
  return main ? { width: main.clientWidth, height: main.clientHeight - TAB_BAR_HEIGHT } : undefined;
}

export function sameSize(a: Size, b: Size | undefined): boolean {
  return a.cols === b?.cols && a.rows === b.rows;
}
