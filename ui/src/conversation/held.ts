// The run of a conversation's items that the page holds, and how a reply changes it.

import { replaceEqualDeep } from "@tanstack/react-query";
import type { ConversationItem, ConversationPage } from "../api/generated";

/** At most `limit` items from that number on; or the last as many, wherever the end has got to. */
export interface Run {
  from?: number;
  limit: number;
}

/** Its items are in order. */
export type Held = ConversationPage;

export const NOTHING_HELD: Held = {
  revision: 0,
  first: 0,
  end: 0,
  items: [],
  controls: null,
  context: null,
  is_live: true,
};

/** The numbers that `run` covers, as the core reckons them. */
function boundsOf({ from, limit }: Run, { first, end }: Held): [number, number] {
  const start = Math.min(end, Math.max(first, from ?? end - limit));
  return [start, Math.min(end, start + limit)];
}

/** Keeps only what is in `run`. Whatever has not changed stays the same object. */
export function merge(held: Held, page: ConversationPage, run: Run): Held {
  const [start, end] = boundsOf(run, page);
  const byNumber = new Map(held.items.map((item) => [item.number, item]));
  for (const item of page.items) {
    byNumber.set(item.number, replaceEqualDeep(byNumber.get(item.number), item));
  }
  const items = [...byNumber.values()]
    .filter(({ number }) => start <= number && number < end)
    .toSorted((a, b) => a.number - b.number);
  return {
    ...page,
    items: areSame(items, held.items) ? held.items : items,
    controls: replaceEqualDeep(held.controls, page.controls ?? held.controls),
    context: replaceEqualDeep(held.context, page.context),
  };
}

function areSame(items: ConversationItem[], others: ConversationItem[]): boolean {
  return items.length === others.length && items.every((item, index) => item === others[index]);
}

/** The shortest run that has all of `run` which is not held. */
export function gapIn(held: Held, run: Run): Run | undefined {
  let [start, end] = boundsOf(run, held);
  const numbers = new Set(held.items.map(({ number }) => number));
  while (start < end && numbers.has(start)) start += 1;
  while (start < end && numbers.has(end - 1)) end -= 1;
  return start < end ? { from: start, limit: end - start } : undefined;
}

export function hasEarlier({ items, first }: Held): boolean {
  return (items[0]?.number ?? first) > first;
}

export function hasLater({ items, end }: Held): boolean {
  return (items.at(-1)?.number ?? end) < end - 1;
}
