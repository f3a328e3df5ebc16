import { highlightTree } from "@lezer/highlight";
import { highlighter } from "./highlighter";
import { languageFor } from "./languages";
import { CLASSES, NO_SPANS, type Spans } from "./spans";

export async function parseSpans(path: string, text: string): Promise<Spans> {
  const support = await languageFor(path);
  if (!support) return NO_SPANS;
  const triples: number[] = [];
  highlightTree(support.language.parser.parse(text), highlighter, (from, to, names) => {
    // The innermost of nested tokens comes last.
    triples.push(from, to, CLASSES.indexOf(names.slice(names.lastIndexOf(" ") + 1)));
  });
  return Uint32Array.from(triples);
}
