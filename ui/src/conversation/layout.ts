// Where the rows of a conversation lie, of which only some have been drawn and measured.

import type { ConversationItem } from "../api/generated";

const LEAST_HEIGHT = 28;
/** A guess that is far too tall would take many passes to fill the view. */
const TALLEST_GUESS = 240;
const CHARACTERS_PER_PIXEL = 4;

export interface Layout {
  /** The first row's item. */
  from: number;
  /** Each row's top, and last of all the height of them all. */
  tops: number[];
}

/** The row that stays put while others come, go and grow; and how far down the view its top is. */
export interface Anchor {
  item: number;
  offset: number;
}

export function layOut(items: ConversationItem[], measured: Map<number, number>): Layout {
  let top = 0;
  const bottoms = items.map((item) => (top += measured.get(item.number) ?? guessHeight(item)));
  return { from: items[0]?.number ?? 0, tops: [0, ...bottoms] };
}

function guessHeight({ body }: ConversationItem): number {
  const characters = body.type === "message" ? body.text.length : 0;
  return Math.min(TALLEST_GUESS, LEAST_HEIGHT + Math.floor(characters / CHARACTERS_PER_PIXEL));
}

/** The item whose row is at `y`, or the nearest. */
export function itemAt({ from, tops }: Layout, y: number): number {
  const below = tops.findIndex((top) => top > y);
  return from + Math.max(0, below < 0 ? tops.length - 2 : below - 1);
}

/** Undefined if it is not held. */
export function topOf({ from, tops }: Layout, item: number): number | undefined {
  return item - from < tops.length - 1 ? tops[item - from] : undefined;
}

export function anchorAt(layout: Layout, y: number): Anchor {
  const item = itemAt(layout, y);
  return { item, offset: (topOf(layout, item) ?? 0) - y };
}
