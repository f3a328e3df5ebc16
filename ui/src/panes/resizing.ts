import type { Arrangement } from "./arrangement";
import { ALONG, type Area, type Divider, minLength, plan } from "./geometry";
import { type Axis, paneWith, replace, type Tree } from "./tree";

/** One press of a resizing key, in pixels. */
export const RESIZE_STEP = 32;

export const positionOf = ({ box, split }: Divider) => box[ALONG[split.axis].start];

/** Puts a divider as near to `position` as its two neighbours' minimum sizes allow. */
export function moveDivider(
  arrangement: Arrangement,
  area: Area,
  id: string,
  position: number,
): Arrangement {
  const divider = plan(arrangement.tree, area).dividers.find((one) => one.id === id);
  return divider ? shift(arrangement, divider, position - positionOf(divider)) : arrangement;
}

/** Lengthens the focused pane at its far edge, or at its near one if it is the last. */
export function growFocused(
  arrangement: Arrangement,
  area: Area,
  axis: Axis,
  pixels: number,
): Arrangement {
  const { tree, focused } = arrangement;
  const holds = (part: Tree | undefined) => Boolean(part && paneWith(part, focused));
  const edges = plan(tree, area).dividers.filter(
    ({ split, index }) => split.axis === axis && split.parts.slice(index, index + 2).some(holds),
  );
  const depth = ({ id }: Divider) => id.split("/").length;
  const divider = edges.toSorted((a, b) => depth(a) - depth(b)).at(-1);
  if (!divider) return arrangement;
  const outwards = holds(divider.split.parts[divider.index]) ? pixels : -pixels;
  return { ...shift(arrangement, divider, outwards), zoomed: false };
}

function shift(arrangement: Arrangement, divider: Divider, pixels: number): Arrangement {
  const { split, index, lengths } = divider;
  const parts = split.parts.map((part, at) => ({ ...part, share: lengths[at] ?? part.share }));
  const [before, after] = parts.slice(index);
  if (!before || !after) return arrangement;
  const spare = (part: Tree) => Math.max(0, part.share - minLength(part, split.axis));
  const moved = Math.round(Math.min(spare(after), Math.max(-spare(before), pixels)));
  if (moved === 0) return arrangement;
  before.share += moved;
  after.share -= moved;
  return { ...arrangement, tree: replace(arrangement.tree, split, { ...split, parts }) };
}
