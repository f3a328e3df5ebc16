// All the files of a diff as one long page, of which only what is near the viewport is drawn.
//
// The position is a row, the anchor, and not a number of pixels. Whatever changes the height of
// what lies above it, that row stays where it is on the screen.

import type { ChangedFile, Side } from "../../api/generated";
import { isOn, type Note } from "../comments/note";
import { Mark } from "./mark";
import { HEADER_HEIGHT, LINE_HEIGHT, Section, type Shape } from "./section";
import { Supply } from "./supply";

/** Pixels beyond each edge of the viewport: to draw, and to have content for. */
const DRAWN = 200;
const NEAR = 1500;
/** Kept clear around the cursor. */
const MARGIN = 2 * LINE_HEIGHT;

/** The element that scrolls. */
export type Port = Pick<HTMLElement, "scrollTop" | "clientWidth" | "clientHeight">;

export interface Cursor {
  at: Mark;
  /** Chooses between the two lines of a row. */
  side: Side;
  /** The other end of a selection, in the same file. */
  from?: Mark;
}

export interface Drawn {
  section: Section;
  /** Places in `section.rows`, without the header's. */
  indexes: number[];
}

export class Sheet {
  sections: Section[] = [];
  cursor: Cursor | undefined;
  height = 0;
  drawn: Drawn[] = [];
  readonly supply: Supply;
  #shape: Shape = { split: false, width: 0 };
  #port: Port | undefined;
  #viewHeight = 0;
  #anchor: { mark: Mark; offset: number } | undefined;
  /** Where the viewport should be, and where the port last was. They differ until it is drawn. */
  #top = 0;
  #portTop = 0;
  #version = 0;
  readonly #listeners = new Set<() => void>();

  constructor(readonly task: string) {
    this.supply = new Supply(task, (act) => this.change(act));
  }

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  readonly version = () => this.#version;

  /** The cursor if it can be seen, and otherwise the first row that can. */
  get here(): Cursor | undefined {
    const { cursor } = this;
    const bottom = this.#top + this.#viewHeight;
    if (cursor && this.#screenBottom(cursor.at) > this.#top && cursor.at.top < bottom)
      return cursor;
    const at = this.#markAt(this.#top + HEADER_HEIGHT);
    const start = at && at.section.top >= this.#top ? new Mark(at.section, 0) : at;
    return start && { at: start, side: cursor?.side ?? "new" };
  }

  /** Without a port it holds no content. */
  attach(port: Port | undefined): void {
    this.#port = port;
    this.#portTop = port?.scrollTop ?? 0;
    if (port) this.#fit(port);
    this.#settle();
  }

  resized(): void {
    this.change(() => this.#port && this.#fit(this.#port));
  }

  scrolled(): void {
    if (this.#followPort()) this.#settle();
  }

  /** Every change to a section or the cursor goes through here. */
  change(act: () => void): void {
    this.#followPort();
    act();
    this.#settle();
  }

  /** To be called once the page has drawn the latest change. */
  placePort(): void {
    if (!this.#port || this.#top === this.#portTop) return;
    this.#port.scrollTop = this.#top;
    this.#top = this.#portTop = this.#port.scrollTop;
  }

  /** Takes the real height of each row of `drawn`, in order. */
  measure(heights: number[]): void {
    const rows = this.drawn.flatMap(({ section, indexes }) =>
      indexes.map((index) => ({ section, index })),
    );
    const moved = rows.filter(({ section, index }, at) => section.measure(index, heights[at] ?? 0));
    if (moved.length > 0) this.#settle();
  }

  /** Reads what `show` will draw first, so that it needs no second round. */
  prepare(files: ChangedFile[]): Promise<void> {
    const opening = this.sections.length === 0 ? files.find(({ viewed }) => !viewed) : undefined;
    return this.supply.prepare(files, opening);
  }

  show(files: ChangedFile[], notes: readonly Note[], split: boolean): void {
    this.change(() => {
      this.#reshape({ ...this.#shape, split });
      const before = this.sections;
      const known = new Map(before.map((section) => [section.file.path, section]));
      this.sections = files.map((file) => {
        const section = known.get(file.path) ?? new Section(file, this.#shape);
        section.setFile(file);
        section.setNotes(notes.filter((note) => isOn(note, file)));
        return section;
      });
      this.#rescueMarks(before);
    });
  }

  /** `nearest` scrolls as little as will show the row. */
  moveTo(cursor: Cursor, scroll: "none" | "nearest" | "top" | "ahead"): void {
    this.change(() => {
      this.cursor = cursor;
      this.#stack();
      const offset = scroll === "none" ? undefined : this.#offsetToShow(cursor.at, scroll);
      if (offset !== undefined) this.#anchor = { mark: cursor.at, offset };
    });
  }

  /** Opens the file and brings it to the top, if it is here. */
  goTo(path: string): boolean {
    const section = this.sections.find(({ file }) => file.path === path);
    if (!section) return false;
    this.change(() => section.setOpen(true));
    this.moveTo({ at: new Mark(section, 0), side: "new" }, "top");
    return true;
  }

  /** How far below the viewport's top to put a row, unless it is well where it is. */
  #offsetToShow(mark: Mark, scroll: "nearest" | "top" | "ahead"): number | undefined {
    const least = mark.index === 0 ? 0 : HEADER_HEIGHT + MARGIN;
    const most = Math.max(least, this.#viewHeight - (mark.bottom - mark.top) - MARGIN);
    const offset = mark.top - this.#anchoredTop();
    if (scroll === "top") return least;
    if (scroll === "ahead")
      return offset >= least && offset <= most * 0.7 ? undefined : Math.max(least, most >> 2);
    return offset >= least && offset <= most ? undefined : Math.min(most, Math.max(least, offset));
  }

  /** A header stays in view for as long as its file does. */
  #screenBottom({ index, section, bottom }: Mark): number {
    return index === 0 ? section.top + section.height - HEADER_HEIGHT + 1 : bottom - HEADER_HEIGHT;
  }

  #fit({ clientWidth, clientHeight }: Port): void {
    this.#viewHeight = clientHeight;
    this.#reshape({ ...this.#shape, width: clientWidth });
  }

  #reshape(shape: Shape): void {
    if (shape.split === this.#shape.split && shape.width === this.#shape.width) return;
    this.#shape = shape;
    for (const section of this.sections) section.setShape(shape);
  }

  /** A mark in a file that has left the diff goes to the next one that stayed. */
  #rescueMarks(before: Section[]): void {
    const present = new Set(this.sections);
    const heirOf = ({ section }: Mark) => {
      const later = before.slice(before.indexOf(section)).find((other) => present.has(other));
      const heir = later ?? this.sections.at(-1);
      return heir && new Mark(heir, 0);
    };
    if (this.#anchor && !present.has(this.#anchor.mark.section)) {
      const mark = heirOf(this.#anchor.mark);
      this.#anchor = mark && { mark, offset: 0 };
    }
    if (this.cursor && !present.has(this.cursor.at.section)) {
      const at = heirOf(this.cursor.at);
      this.cursor = at && { at, side: this.cursor.side };
    }
  }

  /** Takes a new anchor if the user has scrolled. */
  #followPort(): boolean {
    const top = this.#port?.scrollTop ?? this.#portTop;
    if (this.#top !== this.#portTop || top === this.#portTop) return false;
    this.#top = this.#portTop = top;
    this.#anchorInView();
    return true;
  }

  /** A file that is on the way will change its height, so one that has arrived is preferred. */
  #anchorInView(): void {
    const first = this.#markAt(this.#top);
    const steady = this.#within(0).find(({ isPending }) => !isPending);
    const mark = steady && steady !== first?.section && this.#top > 0 ? new Mark(steady, 0) : first;
    this.#anchor = mark && { mark, offset: mark.top - this.#top };
  }

  #markAt(y: number): Mark | undefined {
    const section = this.sections[this.#sectionAt(y)];
    return section && new Mark(section, rowAt(section, y));
  }

  #sectionAt(y: number): number {
    return lastUpTo(this.sections.length, (index) => this.sections[index]?.top ?? 0, y);
  }

  #within(beyond: number): Section[] {
    const last = this.#sectionAt(this.#top + this.#viewHeight + beyond);
    return this.sections.slice(this.#sectionAt(this.#top - beyond), last + 1);
  }

  #anchoredTop(): number {
    if (!this.#anchor) return 0;
    const { mark, offset } = this.#anchor;
    // Only the header is left of a file that was collapsed while it was being read.
    const isLost = !mark.section.isOpen && offset < 0 && -offset >= HEADER_HEIGHT;
    return mark.top - (isLost ? 0 : offset);
  }

  #stack(): void {
    this.height = 0;
    for (const section of this.sections) {
      section.top = this.height;
      this.height += section.height;
    }
    this.#top = Math.max(0, Math.min(this.#anchoredTop(), this.height - this.#viewHeight));
  }

  #settle(): void {
    do this.#stack();
    while (this.supply.want(this.#port ? this.#withCursor(this.#byUrgency()) : []));
    if (!this.#anchor) this.#anchorInView();
    this.drawn = this.#withCursor(this.#within(DRAWN))
      .sort((a, b) => a.top - b.top)
      .map((section) => ({ section, indexes: this.#rowsToDraw(section) }));
    this.#version += 1;
    for (const listener of this.#listeners) listener();
  }

  #byUrgency(): Section[] {
    const anchored = this.#anchor ? [this.#anchor.mark.section] : [];
    return [...anchored, ...this.#within(0), ...this.#within(NEAR)];
  }

  /** The cursor's row is always drawn, so that a field in it keeps the keyboard. */
  #withCursor(sections: Section[]): Section[] {
    return [...new Set(this.cursor ? [...sections, this.cursor.at.section] : sections)];
  }

  #rowsToDraw(section: Section): number[] {
    const first = rowAt(section, this.#top - DRAWN);
    const last = rowAt(section, this.#top + this.#viewHeight + DRAWN);
    const indexes = new Set(Array.from({ length: last - first + 1 }, (_, step) => first + step));
    if (this.cursor?.at.section === section) indexes.add(this.cursor.at.index);
    indexes.delete(0);
    return [...indexes].sort((a, b) => a - b);
  }
}

/** `y` is from the top of the sheet. */
function rowAt(section: Section, y: number): number {
  return lastUpTo(section.rows.length, (index) => section.topOf(index), y - section.top);
}

/** The last of `count` rising values that is at most `limit`, or else the first. */
function lastUpTo(count: number, valueOf: (index: number) => number, limit: number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (valueOf(middle) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
