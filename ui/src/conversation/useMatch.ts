// Marks a search's match with a highlight, which changes none of the elements that React owns.

import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { useStore } from "zustand";
import { call } from "../api/call";
import type { ConversationItem } from "../api/generated";
import { indexIn, type Match, partWith, type Words } from "./match";
import type { Viewport } from "./viewport";

const HIGHLIGHT = "conversation-match";

/** `item` is the one that was found, while it is drawn. */
export function useMatch(
  viewport: Viewport,
  scroller: RefObject<HTMLElement | null>,
  item?: ConversationItem,
): void {
  const match = useStore(viewport.state, (state) => state.match);
  const number = item?.number;
  usePart(viewport, match, item);
  const arrived = useRef<Match>(undefined);
  useEffect(() => {
    if (number === undefined || match?.part === undefined) return undefined;
    const row = scroller.current?.querySelector(`[data-item="${number}"]`);
    if (!row) return undefined;
    const range = mark(row, match.words);
    if (range && arrived.current !== match) viewport.showWithin(number, depthIn(row, range));
    arrived.current = match;
    // Colouring code replaces its text.
    const observer = new MutationObserver(() => mark(row, match.words));
    observer.observe(row, { subtree: true, childList: true, characterData: true });
    return () => {
      observer.disconnect();
      highlights()?.delete(HIGHLIGHT);
    };
  }, [viewport, scroller, match, number]);
}

function usePart(viewport: Viewport, match: Match | undefined, item?: ConversationItem): void {
  const isDrawn = item !== undefined;
  const look = useEffectEvent(async (words: Words, signal: AbortSignal) => {
    const read = (whole: number, from?: number) => {
      signal.throwIfAborted();
      return call("conversation.text", { session: viewport.feed.session, whole, from });
    };
    // The row is shown all the same, and says what is wrong when asked for more.
    const part = item ? await partWith(words, item.body, read).catch(() => null) : null;
    if (!signal.aborted) viewport.state.setState({ match: { words, part } });
  });
  useEffect(() => {
    if (!isDrawn || !match || match.part !== undefined) return undefined;
    const looking = new AbortController();
    void look(match.words, looking.signal);
    return () => looking.abort();
  }, [match, isDrawn]);
}

/** An older WebKit has none, and selects the match instead. */
const highlights = () => ("highlights" in CSS ? CSS.highlights : undefined);

function mark(row: Element, words: Words): Range | undefined {
  const nodes = textsIn(row);
  const index = indexIn(nodes.map(({ data }) => data).join(""), words);
  const [start, end] = [pointAt(nodes, index + 1), pointAt(nodes, index + words.matched.length)];
  highlights()?.delete(HIGHLIGHT);
  if (index < 0 || !start || !end) return undefined;
  const range = new Range();
  range.setStart(start.node, start.offset - 1);
  range.setEnd(end.node, end.offset);
  if (highlights()) CSS.highlights.set(HIGHLIGHT, new Highlight(range));
  else getSelection()?.setBaseAndExtent(start.node, start.offset - 1, end.node, end.offset);
  return range;
}

/** Not a thought's heading, which is hidden while the thought is open. */
function textsIn(row: Element): Text[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (!node.parentElement?.closest(".thought-start")) nodes.push(node);
  }
  return nodes;
}

/** The point after so many characters. */
function pointAt(nodes: Text[], characters: number): { node: Text; offset: number } | undefined {
  let offset = characters;
  for (const node of nodes) {
    if (offset <= node.length) return { node, offset };
    offset -= node.length;
  }
  return undefined;
}

/** How far down its row it is, once a text with a scrollbar of its own has been scrolled to it. */
function depthIn(row: Element, range: Range): number {
  const below = (other: Element) =>
    range.getBoundingClientRect().top - other.getBoundingClientRect().top;
  const box = range.startContainer.parentElement?.closest(".long-text");
  if (box) box.scrollTop += below(box) - box.clientHeight / 2;
  return below(row);
}
