// Finds what a search has matched within an item, of whose long texts only a beginning is held.

import type { Excerpt, ItemBody, MatchedLine, TextPart } from "../api/generated";
import { withoutEscapes } from "./printed";

/** How much of its line on each side tells a match from others. */
const CONTEXT = 40;

export type Words = Pick<MatchedLine, "before" | "matched" | "after">;

export interface FoundPart extends TextPart {
  whole: number;
  /** Where it began, after where each earlier part did. */
  starts: number[];
}

export interface Match {
  words: Words;
  /** Undefined while it is looked for, and null if no part need be read. */
  part?: FoundPart | null;
}

type Read = (whole: number, from: number | undefined) => Promise<TextPart>;

/** Reads one part after another, and keeps only the one that has the match. */
export async function partWith(
  words: Words,
  body: ItemBody,
  read: Read,
): Promise<FoundPart | null> {
  const wanted = withoutEscapes(leadOf(words) + words.matched + tailOf(words)).trim();
  const hasIt = (text: string) => withoutEscapes(text).includes(wanted);
  for (const { text, whole } of excerptsOf(body)) {
    if (hasIt(text)) return null;
    if (whole === null) continue;
    for (const starts = [0]; ;) {
      const part = await read(whole, starts.at(-1));
      if (hasIt(part.text)) return { ...part, whole, starts };
      if (part.next === null) break;
      starts.push(part.next);
    }
  }
  return null;
}

const leadOf = ({ before }: Words) => before.replace(/^…/, "").slice(-CONTEXT);
const tailOf = ({ after }: Words) => after.replace(/…$/, "").slice(0, CONTEXT);

function excerptsOf(body: ItemBody): Excerpt[] {
  if (body.type === "prompt" || body.type === "notice") return body.text ? [body.text] : [];
  if (body.type !== "tool") return [];
  const outputs = body.output.map((each) => {
    if (each.type === "diff") return each.patch;
    return each.type === "text" ? each.text : null;
  });
  return [body.input, ...outputs, body.printed, body.result].filter((each) => each !== null);
}

/** Where it is in the text as drawn, or -1. Markdown's signs are gone from that, so less of its line may do. */
export function indexIn(text: string, words: Words): number {
  for (let reach = CONTEXT; ; reach = Math.floor(reach / 2)) {
    const lead = reach === 0 ? "" : leadOf(words).slice(-reach);
    const index = text.indexOf(lead + words.matched + tailOf(words).slice(0, reach));
    if (index >= 0) return index + lead.length;
    if (reach === 0) return -1;
  }
}
