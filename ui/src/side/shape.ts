export const SIDE_TABS = ["changes", "turns", "files"] as const;

export type SideTab = (typeof SIDE_TABS)[number];

export const SIDE_WIDTH = { min: 240, initial: 300, max: 640 };

/** About 72 columns, which the panel leaves to the panes. */
const LEAST_FOR_PANES = 600;

export function clampSideWidth(width: number): number {
  return Math.round(Math.min(SIDE_WIDTH.max, Math.max(SIDE_WIDTH.min, width)));
}

/** How much of `room` the panel gets: less than it wants in a narrow window, and then none. */
export function fitSide(wanted: number, room: number): number {
  const spare = room - LEAST_FOR_PANES;
  return spare < SIDE_WIDTH.min ? 0 : Math.min(wanted, spare);
}
