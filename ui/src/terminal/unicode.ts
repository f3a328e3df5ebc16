// Character widths, from the table that hosts use. If the two disagreed, every later character on
// the row would stand in another column after a snapshot.

import type { IUnicodeHandling } from "@xterm/xterm";
import { DOUBLE_WIDTH, ZERO_WIDTH } from "./model.generated.ts";

type Width = 0 | 1 | 2;

const VERSION = "host";
const FIRST_NARROW_RANGE_END = (ZERO_WIDTH[0] ?? 0) - 1;

function isIn(ranges: number[], codePoint: number): boolean {
  let [low, high] = [0, ranges.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (codePoint < (ranges[2 * middle] ?? 0)) high = middle;
    else if (codePoint > (ranges[2 * middle + 1] ?? 0)) low = middle + 1;
    else return true;
  }
  return false;
}

function wcwidth(codePoint: number): Width {
  if (codePoint <= FIRST_NARROW_RANGE_END) return 1;
  if (isIn(DOUBLE_WIDTH, codePoint)) return 2;
  return isIn(ZERO_WIDTH, codePoint) ? 0 : 1;
}

/** For xterm, bit 0 says that a character joins the cell before, and bits 1 and 2 give its width. */
function charProperties(codePoint: number, preceding: number): number {
  const width = wcwidth(codePoint);
  const precedingWidth = preceding & 0b110;
  return width === 0 && precedingWidth !== 0 ? precedingWidth | 1 : width << 1;
}

export function applyHostWidths({ unicode }: { unicode: IUnicodeHandling }): void {
  unicode.register({ version: VERSION, wcwidth, charProperties });
  unicode.activeVersion = VERSION;
}
