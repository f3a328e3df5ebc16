// Text that was meant for a terminal, or for a program, as a person would have it.

import * as v from "valibot";

/** Control sequences, commands such as a title or a link, and the short escapes. */
// oxlint-disable-next-line no-control-regex -- these are what it is for
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?|\x07/g;

export const withoutEscapes = (text: string) => text.replace(ESCAPES, "");

/** Of a line that was written over, as progress is, only the last is left. */
export function asPrinted(text: string): string {
  const plain = withoutEscapes(text);
  if (!plain.includes("\r")) return plain;
  return plain
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}

const failure = v.pipe(
  v.object({
    error: v.object({ message: v.pipe(v.string(), v.nonEmpty()) }),
    result: v.nullish(v.never()),
  }),
  v.transform(({ error }) => error.message),
);

const texts = v.pipe(
  v.object({
    content: v.pipe(v.array(v.object({ type: v.literal("text"), text: v.string() })), v.nonEmpty()),
  }),
  v.transform(({ content }) => content.map(({ text }) => text).join("\n")),
);

const wrapped = v.pipe(
  v.object({ result: texts }),
  v.transform(({ result }) => result),
);

const toolResult = v.union([texts, wrapped, failure]);

/** The message of an API's error, if the text is that error's JSON and nothing else. */
export const withoutErrorJson = (text: string) => inside(text, failure);

/** The text in an MCP tool's result or error, if that is all that it has to show. */
export const withoutResultJson = (text: string) => inside(text, toolResult);

function inside(text: string, schema: v.GenericSchema<unknown, string>): string {
  if (!/^\s*\{/.test(text)) return text;
  try {
    return v.parse(schema, JSON.parse(text));
  } catch {
    return text;
  }
}
