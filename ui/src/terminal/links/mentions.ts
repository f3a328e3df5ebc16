export interface FileTarget {
  name: string;
  line?: number;
  column?: number;
}

export interface FileMention extends FileTarget {
  /** Of the name and its position together, in the text. */
  index: number;
  length: number;
}

const NAME = /(?:\b[A-Za-z]:(?=[\\/]))?[^\s"'`<>()[\]{}|,;:=*│]+/u.source;
/** As in `a.rs:3:7`, tsc's `a.ts(3,7)` and Python's `"a.py", line 3`. */
const POSITION = /:(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|", line (\d{1,9})/
  .source;
const MENTION = new RegExp(`(${NAME})(?:${POSITION})?`, "gu");

/** The words of a line that could name a file. Only the core knows which do. */
export function fileMentions(text: string): FileMention[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: whole, 1: word = "", index, ...groups }) => {
    const line = groups[2] ?? groups[4] ?? groups[6];
    const column = groups[3] ?? groups[5];
    const name = line ? word : word.replace(/[.!?]+$/, "");
    // Two slashes begin the rest of a URL, or a network share that a look-up would connect to.
    if (/^[\\/]{2}/.test(name) || !(line || /[./\\]./.test(name))) return [];
    const length = line ? whole.length : name.length;
    return { name, line: toNumber(line), column: toNumber(column), index, length };
  });
}

/** The file in a `file:` URL, as `ls --hyperlink` writes them. */
export function fileInUrl(text: string): FileTarget | undefined {
  try {
    const url = new URL(text);
    if (url.protocol !== "file:") return undefined;
    const name = decodeURIComponent(url.pathname).replace(/^\/(?=[A-Za-z]:)|^[\\/]+(?=\/)/, "");
    return { name, line: toNumber(/^#L?(\d{1,9})/.exec(url.hash)?.[1]) };
  } catch {
    return undefined;
  }
}

function toNumber(digits: string | undefined): number | undefined {
  return Number(digits) || undefined;
}
