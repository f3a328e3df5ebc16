// A list in one line of text: spaces separate, and quotes group. A backslash is a plain
// character, as Windows paths need.

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** Undefined if a quote is left open. */
export function splitWords(text: string): string[] | undefined {
  if (text.replace(WORD, "").trim()) return undefined;
  return (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

export function joinWords(words: string[]): string {
  return words.map(quote).join(" ");
}

function quote(word: string): string {
  if (/^[^\s"']+$/.test(word)) return word;
  return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}
