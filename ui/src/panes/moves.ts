// Where the keyboard and the menus can send a tab.

import type { Destination } from "./arrangement";
import { type Area, neighbour } from "./geometry";
import { paneWith, type Side, type Tree } from "./tree";

/** Into the pane at that side, or into a new one if there is none. */
export function towards(tree: Tree, area: Area, tab: string, side: Side): Destination | undefined {
  const next = neighbour(tree, area, tab, side);
  if (next) return { kind: "tabs", pane: next.front };
  const leavesOthers = paneWith(tree, tab)?.tabs.some((other) => other !== tab);
  return leavesOthers ? { kind: "split", pane: tab, side } : undefined;
}

/** One place along its own strip. */
export function alongStrip(tree: Tree, tab: string, step: 1 | -1): Destination | undefined {
  const tabs = paneWith(tree, tab)?.tabs ?? [];
  const passed = tabs.indexOf(tab) + step;
  if (!tabs[passed]) return undefined;
  return { kind: "tabs", pane: tab, index: step > 0 ? passed + 1 : passed };
}
