import type { Area } from "../panes/geometry";

/** Below this a screen can no longer be read, so the grid scrolls instead. */
const MIN_TILE: Area = { width: 400, height: 260 };

/** Width over height of a typical terminal with its caption. */
const ASPECT = 1.35;

/** This much of the next row shows that there is more. */
const PEEK = 0.15;

export interface Shape {
  columns: number;
  /** How many rows share the height. */
  rows: number;
}

/** The shape that shows `count` screens largest. */
export function shapeFor(count: number, { width, height }: Area): Shape {
  const most = {
    columns: Math.max(1, Math.floor(width / MIN_TILE.width)),
    rows: Math.max(1, Math.floor(height / MIN_TILE.height)),
  };
  const size = ({ columns, rows }: Shape) => Math.min(width / columns, (height / rows) * ASPECT);
  return (
    Array.from({ length: most.columns }, (_, index) => index + 1)
      .map((columns) => ({ columns, rows: Math.max(1, Math.ceil(count / columns)) }))
      .filter(({ rows }) => rows <= most.rows)
      .toSorted((a, b) => size(b) - size(a))[0] ?? { ...most, rows: most.rows + PEEK }
  );
}

/** Where a key takes the cursor. `filled` says which slots have a tile; gaps are stepped over. */
export function indexAfter(key: string, from: number, filled: boolean[], columns: number): number {
  if (key === "Home") return filled.indexOf(true);
  if (key === "End") return filled.lastIndexOf(true);
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
  };
  const step = steps[key];
  if (!step) return -1;
  let to = from + step;
  while (filled[to] === false) to += step;
  if (filled[to]) return to;
  const last = filled.lastIndexOf(true);
  const shortRowBelow = Math.floor(last / columns) > Math.floor(from / columns);
  return key === "ArrowDown" && shortRowBelow ? last : from;
}
