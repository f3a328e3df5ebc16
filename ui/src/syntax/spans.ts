/** The classes of syntax.css. */
export const CLASSES = [
  "syntax-keyword",
  "syntax-string",
  "syntax-constant",
  "syntax-function",
  "syntax-type",
  "syntax-tag",
  "syntax-comment",
];

/** What chooses the grammar: a file's path, or the word after a Markdown fence. */
export type Source = string | { language: string };

/** Triples of start, end and place in `CLASSES`, in order and without overlap. */
export type Spans = Uint32Array;

export const NO_SPANS: Spans = new Uint32Array();

export interface Marked {
  from: number;
  to: number;
  name: string;
}

/** The spans that touch `from..to`, cut to it and counted from `from`. */
export function spansWithin(spans: Spans, from: number, to: number): Marked[] {
  const found: Marked[] = [];
  for (let at = firstEndingAfter(spans, from) * 3; at < spans.length; at += 3) {
    const [start = 0, end = 0, place = 0] = spans.subarray(at, at + 3);
    if (start >= to) break;
    const name = CLASSES[place] ?? "";
    found.push({ from: Math.max(start, from) - from, to: Math.min(end, to) - from, name });
  }
  return found;
}

function firstEndingAfter(spans: Spans, offset: number): number {
  let [low, high] = [0, spans.length / 3];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle * 3 + 1] ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
