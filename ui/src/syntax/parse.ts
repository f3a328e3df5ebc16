import { highlightTree } from "@lezer/highlight";
import { highlighter } from "./highlighter";
import { languageFor, languageNamed } from "./languages";
import { CLASSES, NO_SPANS, type Source, type Spans } from "./spans";

export async function parseSpans(source: Source, text: string): Promise<Spans> {
  const support = await (typeof source === "string"
    ? languageFor(source)
    : languageNamed(source.language));
  if (!support) return NO_SPANS;
  const triples: number[] = [];
  highlightTree(support.language.parser.parse(text), highlighter, (from, to, names) => {
    // The innermost of nested tokens comes last.
    triples.push(from, to, CLASSES.indexOf(names.slice(names.lastIndexOf(" ") + 1)));
  });
  return Uint32Array.from(triples);
}
