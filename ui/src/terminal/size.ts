import type { Size } from "../api/generated";
import { TERMINAL_FONT } from "./font";

/** What surrounds the grid in the main area: the tab bar, padding and the scrollbar. */
const CHROME = { width: 22, height: 50 };

/** JetBrains Mono's advance and line height, in ems. */
const CELL = { width: 0.6, height: 1.32 };

/** The size for a session that is about to start. Its terminal corrects it once it is shown. */
export function estimateSize(): Size | undefined {
  const main = document.querySelector("main");
  if (!main) return undefined;
  const { fontSize } = TERMINAL_FONT;
  const cols = (main.clientWidth - CHROME.width) / (CELL.width * fontSize);
  const rows = (main.clientHeight - CHROME.height) / Math.ceil(CELL.height * fontSize);
  return { cols: Math.max(2, Math.floor(cols)), rows: Math.max(1, Math.floor(rows)) };
}

export function sameSize(a: Size, b: Size | undefined): boolean {
  return a.cols === b?.cols && a.rows === b.rows;
}
