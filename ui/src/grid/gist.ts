// A conversation's items as a few lines of plain text.

import { describeTurn } from "../activity/states";
import type { ItemBody } from "../api/generated";
import { asPrinted } from "../conversation/printed";

/** More than a tile can show. */
const MOST_CHARACTERS = 1500;
const HEADING_OR_FENCE = /^(?:#+ |(?:```|~~~).*$)/gm;

/** Empty for an item that is not worth a tile's room. */
export function gistOf(body: ItemBody): string {
  const text = asPrinted(textOf(body).slice(-MOST_CHARACTERS));
  return text.replace(/\n\s*\n/g, "\n").trim();
}

function textOf(body: ItemBody): string {
  switch (body.type) {
    case "prompt":
      return body.text.text.slice(0, MOST_CHARACTERS);
    case "message":
      return body.text.replace(HEADING_OR_FENCE, "").replaceAll("**", "");
    case "thought":
      return body.continues ? "" : "Thinking";
    case "tool":
    case "notice":
      return body.title.slice(0, MOST_CHARACTERS);
    case "end":
      return body.end.outcome === "completed" ? "" : describeTurn(body.end);
    default:
      return "";
  }
}
