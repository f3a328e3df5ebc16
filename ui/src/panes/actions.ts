import { setArrangement } from "../layout/store";
import { uncoverPanes } from "../views/actions";
import { currentPlace, placeOf } from "../workspace/current";
import { focusPane } from "../workspace/focus";
import { type Arrangement, type Destination, focusTab, moveTab } from "./arrangement";
import { explainNoRoom, hasRoom } from "./room";

/** Changes a task's panes, by default those in front, unless the result would not fit. */
export function rearrange(
  change: (arrangement: Arrangement) => Arrangement,
  task = currentPlace()?.task?.id,
): void {
  const before = task && placeOf(task).arrangement;
  if (!before) return;
  const after = change(before);
  if (hasRoom(before, after)) setArrangement(task, after);
  else explainNoRoom();
}

/** For when the keyboard has gone there by itself. */
export function markFocused(tab: string): void {
  rearrange((arrangement) => focusTab(arrangement, tab));
}

export function goToTab(tab: string): void {
  markFocused(tab);
  uncoverPanes();
  focusPane();
}

export function sendTab(tab: string, to: Destination): void {
  rearrange((arrangement) => moveTab(arrangement, tab, to));
  uncoverPanes();
  focusPane();
}

/** Moves a tab, and leaves the keyboard where it is. */
export function placeQuietly(task: string, tab: string, to: Destination): void {
  rearrange((before) => focusTab(moveTab(before, tab, to), before.focused), task);
}
