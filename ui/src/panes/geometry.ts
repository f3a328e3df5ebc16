// Where panes and dividers lie, in whole pixels from the area's corner.

import type { Arrangement } from "./arrangement";
import {
  type Axis,
  axisOf,
  isBefore,
  type Pane,
  paneWith,
  type Side,
  span,
  type Split,
  sum,
  type Tree,
} from "./tree";

export interface Area {
  width: number;
  height: number;
}

export interface Box extends Area {
  left: number;
  top: number;
}

export interface PlacedPane {
  pane: Pane;
  box: Box;
}

/** The line after part `index` of a split. Its box has no thickness. */
export interface Divider {
  /** Stays the same while the divider moves. */
  id: string;
  split: Split;
  index: number;
  /** Of each of the split's parts. */
  lengths: number[];
  box: Box;
}

export interface Plan {
  panes: PlacedPane[];
  dividers: Divider[];
}

/** Room for a tab with its buttons, and for about 27 columns by 4 rows. */
export const MIN_PANE: Area = { width: 240, height: 120 };

/** The tab strip at the top of each pane: `--bar-height`. */
export const STRIP_HEIGHT = 38;

export const ALONG = {
  row: { start: "left", length: "width", across: "column" },
  column: { start: "top", length: "height", across: "row" },
} as const;

export function minLength(tree: Tree, axis: Axis): number {
  return span(tree, axis) * MIN_PANE[ALONG[axis].length];
}

/** Whether a change leaves room for every pane, or at least asks for no more than before. */
export function fits(before: Tree, after: Tree, area: Area): boolean {
  return (["row", "column"] as const).every(
    (axis) => minLength(after, axis) <= Math.max(area[ALONG[axis].length], minLength(before, axis)),
  );
}

/** What is in view: under a zoom, one pane. */
export function planView({ tree, focused, zoomed }: Arrangement, area: Area): Plan {
  return plan((zoomed && paneWith(tree, focused)) || tree, area);
}

export function plan(tree: Tree, area: Area): Plan {
  const result: Plan = { panes: [], dividers: [] };
  const place = (node: Tree, box: Box, path: string) => {
    if (node.kind === "pane") return void result.panes.push({ pane: node, box });
    const { start, length } = ALONG[node.axis];
    const lengths = wholePixels(shareOut(node.parts, node.axis, box[length]));
    node.parts.forEach((part, index) => {
      const id = `${path}/${index}`;
      const [from, to] = [index, index + 1].map((end) => box[start] + sum(lengths.slice(0, end)));
      place(part, { ...box, [start]: from, [length]: lengths[index] }, id);
      const line = { ...box, [start]: to, [length]: 0 };
      if (part !== node.parts.at(-1)) {
        result.dividers.push({ id, split: node, index, lengths, box: line });
      }
    });
  };
  place(tree, { left: 0, top: 0, ...area }, "");
  return result;
}

/** Follows the shares, but no part gets less than its minimum while there is room for all. */
function shareOut(parts: Tree[], axis: Axis, room: number): number[] {
  const least = (part: Tree) => minLength(part, axis);
  const needed = sum(parts.map(least));
  if (needed >= room) return parts.map((part) => (least(part) * room) / needed);
  const unit = room / sum(parts.map(({ share }) => share));
  const cramped = parts.find((part) => part.share * unit < least(part));
  if (!cramped) return parts.map(({ share }) => share * unit);
  const index = parts.indexOf(cramped);
  const others = shareOut(parts.toSpliced(index, 1), axis, room - least(cramped));
  return others.toSpliced(index, 0, least(cramped));
}

/** Rounds the edges and not the lengths, so that the total stays. */
function wholePixels(lengths: number[]): number[] {
  const edge = (index: number) => Math.round(sum(lengths.slice(0, index)));
  return lengths.map((_, index) => edge(index + 1) - edge(index));
}

/** The pane that shares the longest stretch of that side with the tab's own. */
export function neighbour(tree: Tree, area: Area, tab: string, side: Side): Pane | undefined {
  const { panes } = plan(tree, area);
  const from = panes.find(({ pane }) => pane.tabs.includes(tab))?.box;
  if (!from) return undefined;
  const axis = axisOf(side);
  const touches = (box: Box) =>
    isBefore(side)
      ? end(box, axis) === from[ALONG[axis].start]
      : end(from, axis) === box[ALONG[axis].start];
  const shared = ({ box }: PlacedPane) => overlap(from, box, ALONG[axis].across);
  return panes
    .filter((placed) => touches(placed.box) && shared(placed) > 0)
    .toSorted((a, b) => shared(b) - shared(a))[0]?.pane;
}

const end = (box: Box, axis: Axis) => box[ALONG[axis].start] + box[ALONG[axis].length];

export function overlap(a: Box, b: Box, axis: Axis): number {
  const { start } = ALONG[axis];
  return Math.min(end(a, axis), end(b, axis)) - Math.max(a[start], b[start]);
}

/** What is left of a pane for its front tab. */
export function belowStrip(box: Box): Box {
  return { ...box, top: box.top + STRIP_HEIGHT, height: Math.max(0, box.height - STRIP_HEIGHT) };
}

export function halfOf(box: Box, side: Side): Box {
  const { start, length } = ALONG[axisOf(side)];
  const half = Math.floor(box[length] / 2);
  return {
    ...box,
    [length]: half,
    [start]: box[start] + (isBefore(side) ? 0 : box[length] - half),
  };
}
