// Which tile is where. A slot holds the id of a session's tab, so a restart keeps its tile.

import type { Session } from "../api/generated";
import { sessionTabs } from "../sessions/tabs";
import { type Facts, sessionsOf, stopsOf } from "../workspace/place";

/** Every open session by its tab, in the sidebar's order. */
export function allTabs(facts: Facts): Map<string, Session> {
  return sessionTabs(
    stopsOf(facts).flatMap((stop) =>
      "worktree" in stop ? sessionsOf(facts.sessions, stop.id) : [stop],
    ),
  );
}

interface Change {
  running: string[];
  /** Whether its session is still open. One that has ended keeps its tile, to say how it ended. */
  exists: (tab: string) => boolean;
  /** The pointer is over the tiles, so a closed session leaves a gap and no tile moves. */
  held: boolean;
}

/** Newcomers fill gaps or go last. Returns the same array if nothing changes. */
export function nextSlots(slots: string[], { running, exists, held }: Change): string[] {
  const newcomers = running.filter((tab) => !slots.includes(tab));
  const kept = held
    ? slots.map((tab) => (exists(tab) ? tab : (newcomers.shift() ?? tab)))
    : slots.filter(exists);
  const next = [...kept, ...newcomers];
  return next.length === slots.length && next.every((tab, i) => tab === slots[i]) ? slots : next;
}
