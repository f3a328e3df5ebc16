// One file of a sheet: its rows, and where each of them lies.

import type { ChangedFile } from "../../api/generated";
import type { Note } from "../comments/note";
import { type Content, contentKey, type Lines } from "./content";
import { LONGEST_LINE } from "./pieces";
import { remarksOn } from "./remarks";
import { lineRows, noteRow, type Range, type Row } from "./rows";

/** In pixels, as in sheet.css. */
export const HEADER_HEIGHT = 34;
export const LINE_HEIGHT = 20;
const GUESSES = { header: HEADER_HEIGHT, gap: 26, remark: 30, note: 96, body: 60 };
const GUTTERS = { unified: 124, split: 80 };
const CHARACTER_WIDTH = 7.2;

/** A file's counts are only a guess at its height, and a page cannot be of any height. */
const MOST_GUESSED_LINES = 5000;

const HEADER: Row = { kind: "header", key: "header" };
const BODY: Row = { kind: "body", key: "body" };
const PENDING: Row = { kind: "pending", key: "pending" };

export interface Shape {
  split: boolean;
  width: number;
}

export class Section {
  /** From the top of the sheet, which sets it. */
  top = 0;
  #content: Content | undefined;
  #notes: readonly Note[] = [];
  #revealed: Range[] = [];
  /** The user's own choice, until the file or its mark changes. */
  #isOpen: boolean | undefined;
  #rows: Row[] | undefined;
  /** Of each row, and then of the end. */
  #tops: number[] | undefined;
  /** By row key, where the page found a guess to be wrong. */
  readonly #measured = new Map<string, number>();
  /** Stands in while the content is not held. */
  #lastHeight: number | undefined;

  constructor(
    public file: ChangedFile,
    private shape: Shape,
  ) {}

  get content(): Content | undefined {
    return this.#content;
  }

  get lines(): Lines | undefined {
    return this.#content?.kind === "text" ? this.#content : undefined;
  }

  get notes(): readonly Note[] {
    return this.#notes;
  }

  get isOpen(): boolean {
    return this.#isOpen ?? !this.file.viewed;
  }

  get isPending(): boolean {
    return this.isOpen && !this.#content;
  }

  /** A file that exists on one side only has nothing to set beside it. */
  get isSplit(): boolean {
    return this.shape.split && this.file.old !== null && this.file.new !== null;
  }

  /** The header is the first. */
  get rows(): Row[] {
    return (this.#rows ??= [HEADER, ...this.#bodyRows()]);
  }

  get height(): number {
    return this.topOf(this.rows.length);
  }

  topOf(index: number): number {
    if (!this.#tops) {
      let top = 0;
      this.#tops = [0, ...this.rows.map((row) => (top += this.#heightOf(row)))];
    }
    return this.#tops[index] ?? 0;
  }

  setFile(file: ChangedFile): void {
    const before = this.file;
    if (file === before) return;
    this.file = file;
    const changed = contentKey(file) !== contentKey(before);
    if (changed) this.release();
    if (file.old?.id !== before.old?.id) this.#revealed = [];
    if (changed || file.viewed !== before.viewed) this.#isOpen = undefined;
    this.#rebuild();
  }

  setShape(shape: Shape): void {
    if (shape.split === this.shape.split) this.#tops = undefined;
    else this.#rebuild();
    this.shape = shape;
    this.#measured.clear();
  }

  setContent(content: Content): void {
    this.#content = content;
    this.#rebuild();
  }

  /** Lets go of the content, and keeps the room that it took. */
  release(): void {
    if (!this.#content) return;
    if (this.isOpen) this.#lastHeight = this.height - HEADER_HEIGHT;
    this.#content = undefined;
    this.#measured.clear();
    this.#rebuild();
  }

  setNotes(notes: readonly Note[]): void {
    const before = this.#notes;
    if (notes.length === before.length && notes.every((note, at) => note === before[at])) return;
    this.#notes = notes;
    this.#rebuild();
  }

  /** With undefined, its mark decides. */
  setOpen(isOpen: boolean | undefined): void {
    this.#isOpen = isOpen;
    this.#rebuild();
  }

  reveal(range: Range): void {
    this.#revealed.push(range);
    this.#rebuild();
  }

  /** Returns whether that moves anything. */
  measure(index: number, height: number): boolean {
    const row = this.rows[index];
    if (!row || row === PENDING || this.#heightOf(row) === height) return false;
    this.#measured.set(row.key, height);
    this.#tops = undefined;
    return true;
  }

  #rebuild(): void {
    this.#rows = this.#tops = undefined;
  }

  #bodyRows(): Row[] {
    if (!this.isOpen) return [];
    if (!this.#content) return [PENDING];
    const [lines, notes] = [this.lines, this.#notes];
    const rows = lines
      ? lineRows(lines, { split: this.isSplit, revealed: this.#revealed, notes })
      : [BODY, ...notes.map(noteRow)];
    const remarks = remarksOn(this.file, this.#content);
    return [...remarks.map((text): Row => ({ kind: "remark", key: text, text })), ...rows];
  }

  #heightOf(row: Row): number {
    return this.#measured.get(row.key) ?? this.#guess(row);
  }

  #guess(row: Row): number {
    if (row.kind === "pending") return this.#lastHeight ?? this.#guessBody();
    if (row.kind !== "line") return GUESSES[row.kind];
    const length = (side: "old" | "new") =>
      row[side] === undefined ? 0 : (this.lines?.[side].length(row[side]) ?? 0);
    const { width } = this.shape;
    const room = this.isSplit ? width / 2 - GUTTERS.split : width - GUTTERS.unified;
    const longest = Math.min(LONGEST_LINE, Math.max(1, length("old"), length("new")));
    return Math.ceil((longest * CHARACTER_WIDTH) / Math.max(room, 100)) * LINE_HEIGHT;
  }

  #guessBody(): number {
    const { added, removed, old, new: now } = this.file;
    const changed = this.isSplit ? Math.max(added, removed) : added + removed;
    const context = old && now && changed > 0 ? 6 * LINE_HEIGHT + 2 * GUESSES.gap : 0;
    return Math.max(GUESSES.remark, Math.min(changed, MOST_GUESSED_LINES) * LINE_HEIGHT + context);
  }
}
