// Cuts a line into pieces that each have one look.

import { diffArrays } from "diff";
import { spell, UNSEEN } from "../../design/unseen";
import type { Marked } from "../../syntax/spans";

/** The rest of a longer line is counted, and not drawn. */
export const LONGEST_LINE = 3000;

const MOST_EDITS = 40;
/** Lines that share less than this were rewritten, and marking words would only be noise. */
const LEAST_SHARED = 0.4;
const WORD = /[\p{L}\p{N}_]+|\s+|./gsu;

export interface Piece {
  text: string;
  /** Its classes. */
  name: string;
}

/** The words of `line` that the first of `others` to be like it lacks. */
export function changedWords(line: string, others: string[], isOld: boolean): Marked[] {
  for (const other of others) {
    const marks = wordsApart(line, other, isOld);
    if (marks) return marks;
  }
  return [];
}

/** Undefined if the two are not alike. `isOld` makes both sides of a pair agree. */
function wordsApart(line: string, other: string, isOld: boolean): Marked[] | undefined {
  if (Math.max(line.length, other.length) > LONGEST_LINE) return undefined;
  const words = (text: string): string[] => text.match(WORD) ?? [];
  const [old, now] = isOld ? [line, other] : [other, line];
  const changes = diffArrays(words(old), words(now), { maxEditLength: MOST_EDITS }) ?? [];
  const marks: Marked[] = [];
  let [at, shared] = [0, 0];
  for (const { added, removed, value } of changes) {
    if (isOld ? added : removed) continue;
    const text = value.join("");
    if (added || removed) mark(marks, line, at, at + text.length);
    else shared += text.replaceAll(/\s/g, "").length;
    at += text.length;
  }
  const printed = (old + now).replaceAll(/\s/g, "").length;
  return 2 * shared >= LEAST_SHARED * printed ? marks : undefined;
}

/** Marks that only a space parts become one. */
function mark(marks: Marked[], line: string, from: number, to: number): void {
  const last = marks.at(-1);
  if (last && line.slice(last.to, from).trim() === "") last.to = to;
  else marks.push({ from, to, name: "changed-words" });
}

/** Each layer is in order, and without overlap. Characters that cannot be seen are spelt out. */
export function cut(line: string, layers: Marked[][]): Piece[] {
  const unseen = [...line.matchAll(UNSEEN)].map(({ 0: text, index }) => ({
    from: index,
    to: index + text.length,
    name: "unseen",
  }));
  const all = [...layers, unseen];
  const edges = new Set([0, line.length, ...all.flat().flatMap(({ from, to }) => [from, to])]);
  const ends = [...edges].filter((edge) => edge <= line.length).sort((a, b) => a - b);
  return ends.slice(1).map((to, index) => {
    const from = ends[index] ?? 0;
    const over = all.flatMap((layer) => layer.find((m) => m.from <= from && from < m.to) ?? []);
    return { text: spell(line.slice(from, to)), name: over.map(({ name }) => name).join(" ") };
  });
}
