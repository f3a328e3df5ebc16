// A pane that is left scrolled back returns there, so that a glance at another task costs no place.

import { type Bookmark, placeBookmark, returnTo } from "./stream/bookmark";
import type { TerminalView } from "./view";

/** Each is a few rows of text. The oldest goes first. */
const MOST_PLACES = 100;

const places = new Map<string, Bookmark>();

export function keepPlace(view: TerminalView): void {
  const { session, xterm, lifetime } = view;
  lifetime.own(xterm.onKey(() => places.delete(session)));
  lifetime.defer(() => {
    const { top } = placeBookmark(xterm);
    if (top) places.set(session, { top });
    for (const oldest of places.keys()) {
      if (places.size <= MOST_PLACES) break;
      places.delete(oldest);
    }
  });
  if (places.has(session)) void returnToPlace(view);
}

/** For when the user has asked for another. */
export function forgetPlace({ session }: TerminalView): void {
  places.delete(session);
}

async function returnToPlace(view: TerminalView): Promise<void> {
  if (!(await view.loadScrollback())) return;
  const place = places.get(view.session);
  forgetPlace(view);
  if (place) returnTo(view.xterm, place);
}
