// Where a dragged tab would land, and how to show that.

import type { Destination } from "./arrangement";
import { belowStrip, type Box, halfOf, type PlacedPane } from "./geometry";
import type { Side } from "./tree";

export interface Point {
  x: number;
  y: number;
}

export interface Drop {
  to: Destination;
  preview: Box;
}

/** The part of a pane, from each edge, in which a drop splits it. */
const EDGE = 0.28;
const CARET_WIDTH = 2;

export function contains({ left, top, width, height }: Box, { x, y }: Point): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** `tabs` are the boxes of the pane's tabs, and the point lies in the pane. */
export function dropOn({ pane, box }: PlacedPane, tabs: Box[], point: Point): Drop {
  const body = belowStrip(box);
  if (point.y < body.top) {
    const index = tabs.filter(({ left, width }) => left + width / 2 < point.x).length;
    return { to: { kind: "tabs", pane: pane.front, index }, preview: caret(box, tabs, index) };
  }
  const side = edgeAt(body, point);
  return side
    ? { to: { kind: "split", pane: pane.front, side }, preview: halfOf(box, side) }
    : { to: { kind: "tabs", pane: pane.front }, preview: box };
}

function edgeAt(box: Box, point: Point): Side | undefined {
  const x = (point.x - box.left) / box.width;
  const y = (point.y - box.top) / box.height;
  const [side, distance] = (
    [
      ["left", x],
      ["right", 1 - x],
      ["up", y],
      ["down", 1 - y],
    ] as const
  ).reduce((nearest, edge) => (edge[1] < nearest[1] ? edge : nearest));
  return distance < EDGE ? side : undefined;
}

/** A line in the gap before tab `index`, kept inside the pane when its tabs are scrolled. */
function caret(pane: Box, tabs: Box[], index: number): Box {
  const tab = tabs[index] ?? tabs.at(-1) ?? pane;
  const gap = index < tabs.length ? tab.left - CARET_WIDTH : tab.left + tab.width;
  const left = Math.min(Math.max(gap, pane.left), pane.left + pane.width - CARET_WIDTH);
  return { ...tab, left, width: CARET_WIDTH };
}
