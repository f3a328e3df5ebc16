// A prompt is plain text, in which `@path` or `@"a path"` attaches a file, and `/name` is a command.

export interface Span {
  from: number;
  to: number;
}

/** What is being typed at the caret. Its span has the `@` or `/`. */
export interface Trigger extends Span {
  kind: "file" | "command";
  query: string;
}

/** No path is longer, and each key looks no further back. */
const LONGEST_QUERY = 500;
const COMMAND = /^\/([^\s/]*)$/;
const FILE = /(?:^|[\s(])(@(?:"([^"\n]*)|([^\s"]*)))$/;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const before = text.slice(Math.max(0, caret - LONGEST_QUERY), caret);
  const to = caret + text.slice(caret).search(/\s|$/);
  const command = caret < LONGEST_QUERY ? COMMAND.exec(before)?.[1] : undefined;
  if (command !== undefined) return { kind: "command", query: command, from: 0, to };
  const [, mention, quoted, plain] = FILE.exec(before) ?? [];
  if (mention === undefined) return undefined;
  return { kind: "file", query: quoted ?? plain ?? "", from: caret - mention.length, to };
}

export function mentionsOf(paths: string[]): string {
  return paths.map((path) => (/\s/.test(path) ? `@"${path}"` : `@${path}`)).join(" ");
}

/** Puts `words` in place of the span, with a space on each side that needs one. */
export function inserted(text: string, { from, to }: Span, words: string) {
  const before = text.slice(0, from);
  const lead = `${before}${/[^\s(]$/.test(before) ? " " : ""}${words} `;
  return { text: lead + text.slice(to).replace(/^ /, ""), caret: lead.length };
}
