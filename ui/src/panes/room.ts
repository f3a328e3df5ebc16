// Whether a pane has room in the window as it is now, and how much.

import { showToast } from "../toasts/show";
import { useArea } from "./area";
import { type Arrangement, type Destination, moveTab, reconcile } from "./arrangement";
import { type Area, belowStrip, fits, plan, planView } from "./geometry";
import { tabsOf } from "./tree";

export const NO_ROOM = "No room for another pane";

export function explainNoRoom(): void {
  const lines = ["Enlarge the window, close a pane, or split the other way."];
  showToast({ id: NO_ROOM, title: NO_ROOM, lines });
}

export function hasRoom(before: Arrangement, after: Arrangement): boolean {
  return fits(before.tree, after.tree, useArea.getState());
}

/** What a tab gets when it is in front. Without one, what the only tab of a task would get. */
export function roomFor(arrangement: Arrangement | undefined, tab = ""): Area {
  const area = useArea.getState();
  const panes = arrangement
    ? [...planView(arrangement, area).panes, ...plan(arrangement.tree, area).panes]
    : [];
  const placed = panes.find(({ pane }) => pane.tabs.includes(tab));
  return belowStrip(placed?.box ?? { left: 0, top: 0, ...area });
}

/** What a tab that is yet to come would get at `to`, or in the focused pane; nothing if too little. */
export function roomForNewTab(
  arrangement: Arrangement | undefined,
  to: Destination | undefined,
): Area | undefined {
  const tab = "new";
  const added = arrangement && reconcile(arrangement, [...tabsOf(arrangement.tree), tab]);
  if (!added || !to) return roomFor(added, tab);
  const moved = moveTab(added, tab, to);
  return hasRoom(added, moved) ? roomFor(moved, tab) : undefined;
}
