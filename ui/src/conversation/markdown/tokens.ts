// Untrusted Markdown as tokens. None of it ever becomes HTML.

import { Lexer, type MarkedToken, type Token } from "marked";
import type { FileTarget } from "../../terminal/links/mentions";

/** The lexer fills out each row of a table, so a wide one makes millions of cells from a few KiB. */
const TOO_WIDE = /^(?:[^|\n]*\|){50}/m;
/** It reads a nested block again at each level. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}/m;

/** Undefined if it is better shown as it was written. */
export function tokensOf(markdown: string): Token[] | undefined {
  if (TOO_WIDE.test(markdown) || TOO_DEEP.test(markdown)) return undefined;
  try {
    return Lexer.lex(markdown, { gfm: true, breaks: true });
  } catch {
    return undefined;
  }
}

/** Only an extension makes any other kind, and there is none. */
export const known = (token: Token) => token as MarkedToken;

const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
};

/** The lexer leaves named entities to a browser. */
export function withoutEntities(text: string): string {
  return text.replace(/&[a-z][a-z\d]{1,31};/gi, (entity) => ENTITIES[entity] ?? rarer(entity));
}

/** The browser has the table, and is given nothing but a name. It would read `&copyist;` as `©ist;`. */
function rarer(entity: string): string {
  const { textContent } = new DOMParser().parseFromString(`<p>${entity}`, "text/html").body;
  return /.;$/.test(textContent) ? entity : textContent;
}

/** Undefined unless it is on the web. */
export function webAddress(href: string): string | undefined {
  try {
    const url = new URL(withoutEntities(href));
    return ["http:", "https:"].includes(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

/** A path, with a line as in `a.ts:3:7` or `a.ts#L3-L9`. Two slashes would begin a host's name. */
const PATH = /^(?![\\/]{2})([^:#?]+)(?::(\d{1,9})(?::\d+)?|#L(\d{1,9}).*|#.*)?$/;

/** Undefined unless it could name a file. */
export function fileAddress(href: string): FileTarget | undefined {
  try {
    const [, name, line, anchor] = PATH.exec(decodeURIComponent(href)) ?? [];
    return name ? { name, line: Number(line ?? anchor) || undefined } : undefined;
  } catch {
    return undefined;
  }
}
