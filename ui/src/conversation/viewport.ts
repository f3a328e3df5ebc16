// Decides which rows are drawn, and where the view is scrolled. WebKit has no scroll anchoring.

import { createStore } from "zustand";
import type { ConversationItem } from "../api/generated";
import { type Feed, MOST_HELD, PAGE_ITEMS } from "./feed";
import { hasEarlier, hasLater, type Held, NOTHING_HELD } from "./held";
import { type Anchor, anchorAt, itemAt, type Layout, layOut, topOf } from "./layout";
import type { Match, Words } from "./match";

/** Drawn above and below what can be seen. */
const MARGIN = 300;
/** The next page is read when the view is this near the last row held. */
const REACH = 600;
/** Scroll positions are rounded. */
const SLACK = 2;
/** A wheel aims at where the end was, which has grown by the time that it gets there. */
const NEARLY_THERE = 80;
const REVEAL_OFFSET = 48;
/** Of the view's height, so that a line or two stay in sight. */
const PAGE = 0.875;

interface ViewportState {
  firstDrawn: number;
  lastDrawn: number;
  /** It stays at the end as the conversation grows. */
  following: boolean;
  /** What a search or a request has pointed at. */
  found?: number;
  /** What a search has matched in that item. */
  match?: Match;
  /** The rows that the user has opened or closed, which outlasts their being drawn. */
  opened: ReadonlyMap<number, boolean>;
}

export class Viewport {
  readonly feed: Feed;
  readonly state = createStore<ViewportState>(() => ({
    firstDrawn: 0,
    lastDrawn: -1,
    following: true,
    opened: new Map(),
  }));
  readonly #heights = new Map<number, number>();
  #scroller: HTMLElement | undefined;
  #anchor: Anchor | "end" = "end";
  /** As they were when it last settled, which is what the user has since scrolled over. */
  #held = NOTHING_HELD;
  #layout: Layout = layOut([], this.#heights);
  #scrollTop = 0;
  #mostScroll = 0;
  #size = "";
  /** The wheel has been turned up at the end, and the view has yet to move. */
  #isLeaving = false;

  constructor(feed: Feed) {
    this.feed = feed;
  }

  /** Returns what lets go of it. */
  attach(scroller: HTMLElement): () => void {
    this.#scroller = scroller;
    let frame = 0;
    // Drawing other rows from within the observer would resize what it is reporting on.
    const observer = new ResizeObserver(() => {
      this.#noteScrolling();
      this.#keepPlace(scroller, this.#held);
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => this.scrolled());
    });
    observer.observe(scroller);
    observer.observe(partOf(scroller, "rows"));
    // Before the reply is drawn, after which a scroll could be anyone's.
    const unsubscribe = this.feed.state.subscribe(() => this.#noteScrolling());
    return () => {
      unsubscribe();
      observer.disconnect();
      cancelAnimationFrame(frame);
      this.#scroller = undefined;
    };
  }

  /** Of rows that are not drawn. */
  heightOf(items: ConversationItem[]): number {
    return layOut(items, this.#heights).tops.at(-1) ?? 0;
  }

  /** A wheel's scroll starts slowly, and the next move to the end would cancel it. */
  wheeled(isUp: boolean): void {
    this.#isLeaving = isUp && this.#scrollTop > 0 && (this.#isLeaving || this.#anchor === "end");
    if (this.#isLeaving) this.#holdStill();
  }

  scrolled(): void {
    this.#noteScrolling();
    this.settle();
  }

  /** After each drawing, with what was drawn. WebKit may have scrolled while rows were replaced. */
  settle(held = this.#held): void {
    const scroller = this.#scroller;
    if (!scroller) return;
    this.#keepPlace(scroller, held);
    const y = this.#scrollTop - originOf(scroller);
    this.#update({
      firstDrawn: itemAt(this.#layout, y - MARGIN),
      lastDrawn: itemAt(this.#layout, y + scroller.clientHeight + MARGIN),
      following: this.#anchor === "end",
    });
    this.#holdWhatIsNear();
  }

  showLatest(): void {
    this.#anchor = "end";
    this.#isLeaving = false;
    this.state.setState({ found: undefined, match: undefined });
    this.settle();
  }

  showEarlier(): void {
    this.#holdStill();
    this.feed.holdFrom(this.#layout.from - PAGE_ITEMS);
  }

  reveal(item: number, words?: Words): void {
    this.#anchor = { item, offset: REVEAL_OFFSET };
    this.state.setState({ found: item, match: words && { words }, following: false });
    this.#setOpened(item, true);
    if (topOf(this.#layout, item) === undefined) this.feed.holdFrom(item - PAGE_ITEMS);
    else this.settle();
  }

  /** Brings what lies `depth` down a row to the middle of the view, or above that. */
  showWithin(item: number, depth: number): void {
    const middle = (this.#scroller?.clientHeight ?? 0) / 2;
    this.#anchor = { item, offset: Math.min(REVEAL_OFFSET, middle - depth) };
    this.settle();
  }

  turnPage(step: 1 | -1): void {
    if (!this.#scroller) return;
    this.scrolled();
    this.#scroller.scrollTop += step * PAGE * this.#scroller.clientHeight;
    this.scrolled();
  }

  /** The row's heading stays under the pointer. */
  open(item: number, isOpen: boolean): void {
    this.#holdStill();
    this.#setOpened(item, isOpen);
  }

  #setOpened(item: number, isOpen: boolean): void {
    const opened = [...this.state.getState().opened].filter(([other]) => other !== item);
    this.state.setState({ opened: new Map([...opened.slice(-MOST_HELD), [item, isOpen]]) });
  }

  #holdStill(): void {
    if (!this.#scroller) return;
    this.#noteScrolling();
    this.#anchor = anchorAt(this.#layout, this.#scrollTop - originOf(this.#scroller));
  }

  #keepPlace(scroller: HTMLElement, held: Held): void {
    const hasChanged = held.items !== this.#held.items;
    this.#held = held;
    this.#measure(scroller);
    propUp(scroller);
    // Its item has been dropped from the conversation.
    if (hasChanged && this.#isAnchorAway() && held.items.length > 0) {
      this.#anchor = { item: this.#layout.from, offset: originOf(scroller) };
    }
    this.#mostScroll = scroller.scrollHeight - scroller.clientHeight;
    this.#size = sizeOf(scroller);
    const wanted = this.#anchoredTop(scroller);
    if (Math.abs(wanted - scroller.scrollTop) >= 1) scroller.scrollTop = wanted;
    this.#scrollTop = scroller.scrollTop;
    const isAtEnd = wanted >= this.#mostScroll - SLACK && !hasLater(held) && !this.#isLeaving;
    if (isAtEnd && !this.#isAnchorAway() && this.#isEndDrawn()) this.#anchor = "end";
  }

  /** A scroll may come before its event does. One that comes with a change of size is the browser's. */
  #noteScrolling(): void {
    const scroller = this.#scroller;
    if (!scroller) return;
    const { scrollTop } = scroller;
    const isUsers = Math.abs(scrollTop - this.#scrollTop) >= 1 && sizeOf(scroller) === this.#size;
    if (!isUsers) return;
    const slack = scrollTop > this.#scrollTop ? NEARLY_THERE : SLACK;
    this.#scrollTop = scrollTop;
    this.#isLeaving &&= scrollTop >= this.#mostScroll - SLACK;
    const isAtEnd = scrollTop >= this.#mostScroll - slack && !hasLater(this.#held);
    const anchor = anchorAt(this.#layout, scrollTop - originOf(scroller));
    this.#anchor = isAtEnd && !this.#isLeaving ? "end" : anchor;
  }

  #measure(scroller: HTMLElement): void {
    for (const row of scroller.querySelectorAll<HTMLElement>("[data-item]")) {
      this.#heights.set(Number(row.dataset.item), row.getBoundingClientRect().height);
    }
    this.#layout = layOut(this.#held.items, this.#heights);
    for (const item of this.#heights.keys()) {
      if (topOf(this.#layout, item) === undefined) this.#heights.delete(item);
    }
  }

  #anchoredTop(scroller: HTMLElement): number {
    if (this.#anchor === "end") return this.#mostScroll;
    const top = topOf(this.#layout, this.#anchor.item);
    return top === undefined ? scroller.scrollTop : originOf(scroller) + top - this.#anchor.offset;
  }

  #isAnchorAway(): boolean {
    return this.#anchor !== "end" && topOf(this.#layout, this.#anchor.item) === undefined;
  }

  /** Until then, where the end lies is a guess. */
  #isEndDrawn(): boolean {
    return this.#heights.has(this.#held.end - 1);
  }

  #holdWhatIsNear(): void {
    if (this.#anchor === "end") return this.feed.holdLatest();
    if (this.#isAnchorAway()) return;
    const wantsEarlier = this.#scrollTop < REACH && hasEarlier(this.#held);
    const wantsLater = this.#mostScroll - this.#scrollTop < REACH && hasLater(this.#held);
    const { from } = this.#layout;
    if (wantsEarlier) this.feed.holdFrom(from - PAGE_ITEMS);
    else if (wantsLater && this.#anchor.item >= from + PAGE_ITEMS)
      this.feed.holdFrom(from + PAGE_ITEMS);
    else this.feed.holdFrom(from);
  }

  #update(change: Pick<ViewportState, "firstDrawn" | "lastDrawn" | "following">): void {
    const { firstDrawn, lastDrawn, following } = this.state.getState();
    const isSame =
      change.firstDrawn === firstDrawn &&
      change.lastDrawn === lastDrawn &&
      change.following === following;
    if (!isSame) this.state.setState(change);
  }
}

function partOf(scroller: HTMLElement, name: "rows" | "end" | "prop"): HTMLElement {
  return scroller.querySelector<HTMLElement>(`.conversation-${name}`) ?? scroller;
}

/** Where the first row begins, under the heading. */
const originOf = (scroller: HTMLElement) => partOf(scroller, "rows").offsetTop;

/** WebKit also lays out halfway through a change, and would scroll up if a row were shorter then. */
function propUp(scroller: HTMLElement): void {
  const { offsetTop, offsetHeight } = partOf(scroller, "end");
  partOf(scroller, "prop").style.height = `${offsetTop + offsetHeight}px`;
}

const sizeOf = ({ scrollHeight, clientHeight }: HTMLElement) => `${scrollHeight} ${clientHeight}`;
