import { diffLines } from "diff";

const DIFF_MS = 200;
const SAMPLE = 20_000;

/** By lines. Texts that take too long to compare are replaced whole. */
function compare(before: string, after: string) {
  return (
    diffLines(before, after, { timeout: DIFF_MS }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ]
  );
}

/** Edits that leave what is the same alone, so that the caret and the scroll stay on their lines. */
export function editsBetween(before: string, after: string) {
  const edits: { from: number; to: number; insert: string }[] = [];
  let from = 0;
  for (const { value, added, removed } of compare(before, after)) {
    const to = added ? from : from + value.length;
    if (added || removed) edits.push({ from, to, insert: added ? value : "" });
    from = to;
  }
  return edits;
}

export interface ComparedLine {
  text: string;
  only?: "theirs" | "mine";
}

/** Both texts as one. */
export function interleave(theirs: string, mine: string): ComparedLine[] {
  return compare(theirs, mine).flatMap(({ value, added, removed }) => {
    const side = added ? "mine" : "theirs";
    const only = added || removed ? side : undefined;
    return value
      .replace(/\n$/, "")
      .split("\n")
      .map((text): ComparedLine => ({ text, only }));
  });
}

/** What Tab should insert, judging by how the text starts. */
export function indentOf(text: string): string {
  // A single space is how a block comment goes on.
  const [first = "  "] = /^(?:\t| {2,4})(?=\s*\S)/m.exec(text.slice(0, SAMPLE)) ?? [];
  return first;
}
