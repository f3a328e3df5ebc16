import { tagHighlighter, tags } from "@lezer/highlight";

/** Gives the classes of syntax.css. An editor takes it as `syntaxHighlighting(highlighter)`. */
export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.processingInstruction], class: "syntax-keyword" },
  {
    tag: [tags.string, tags.regexp, tags.inserted, tags.monospace, tags.attributeValue],
    class: "syntax-string",
  },
  {
    tag: [tags.literal, tags.atom, tags.null, tags.escape, tags.attributeName],
    class: "syntax-constant",
  },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.definition(tags.variableName)),
      tags.function(tags.propertyName),
      tags.macroName,
      tags.heading,
      tags.link,
    ],
    class: "syntax-function",
  },
  { tag: [tags.typeName, tags.className, tags.namespace], class: "syntax-type" },
  { tag: [tags.tagName, tags.deleted], class: "syntax-tag" },
  { tag: [tags.comment, tags.meta], class: "syntax-comment" },
]);
