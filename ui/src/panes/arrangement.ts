// What can be done to a task's panes. Every function is pure, and ignores a tab that is not there.

import {
  axisOf,
  evened,
  isBefore,
  keepTabs,
  mapPanes,
  type Pane,
  panesOf,
  paneWith,
  replace,
  type Side,
  type Split,
  tidy,
  type Tree,
} from "./tree";

export interface Arrangement {
  tree: Tree;
  /** The front tab of the pane that has the keyboard. */
  focused: string;
  /** Whether that pane fills the area. */
  zoomed: boolean;
}

/** Where a tab can go. `pane` is any tab of that pane. */
export type Destination =
  | { kind: "split"; pane: string; side: Side }
  /** `index` counts the pane's tabs as they stand; without it, the tab goes last. */
  | { kind: "tabs"; pane: string; index?: number };

const paneOf = (tab: string): Pane => ({ kind: "pane", share: 1, tabs: [tab], front: tab });

/**
 * Fits what was saved to the tabs that exist, each exactly once. New ones go behind the focused
 * pane's front tab, so they take neither the keyboard nor any room.
 */
export function reconcile(saved: Arrangement | undefined, tabs: string[]): Arrangement | undefined {
  const [first] = tabs;
  if (first === undefined) return undefined;
  const unplaced = new Set(tabs);
  const pruned = saved && mapPanes(saved.tree, (pane) => keepTabs(pane, (t) => unplaced.delete(t)));
  const tree = pruned && tidy(pruned);
  if (!saved || !pruned || !tree) {
    return { tree: { ...paneOf(first), tabs }, focused: first, zoomed: false };
  }
  const index = panesOf(saved.tree).findIndex((pane) => pane.tabs.includes(saved.focused));
  const focused = heirOf(pruned, panesOf(pruned)[index])?.front ?? first;
  const adopt = (pane: Pane) =>
    pane.front === focused ? { ...pane, tabs: [...pane.tabs, ...unplaced] } : pane;
  const survived = Boolean(panesOf(pruned)[index]?.tabs.length);
  const zoomed = saved.zoomed && survived && tree.kind === "split";
  return { tree: mapPanes(tree, adopt), focused, zoomed };
}

/** The pane itself while it has tabs, or else the nearest of those that take over its room. */
function heirOf(tree: Tree, pane: Pane | undefined): Pane | undefined {
  const panes = panesOf(tree);
  const index = pane ? panes.indexOf(pane) : -1;
  const inner = tree.kind === "split" && tree.parts.find((p) => pane && panesOf(p).includes(pane));
  const nearestFirst = [...panes.slice(0, index + 1).toReversed(), ...panes.slice(index + 1)];
  return (inner && heirOf(inner, pane)) || nearestFirst.find(({ tabs }) => tabs.length > 0);
}

/** Going to another pane ends a zoom. */
export function focusTab(arrangement: Arrangement, tab: string): Arrangement {
  const { tree, focused, zoomed } = arrangement;
  const pane = paneWith(tree, tab);
  if (!pane || tab === focused) return arrangement;
  return {
    tree: replace(tree, pane, { ...pane, front: tab }),
    focused: tab,
    zoomed: zoomed && pane.tabs.includes(focused),
  };
}

/** Moves a tab and focuses it. Returns the same object if the tab is there already. */
export function moveTab(arrangement: Arrangement, tab: string, to: Destination): Arrangement {
  const source = paneWith(arrangement.tree, tab);
  const target = paneWith(arrangement.tree, to.pane);
  if (!source || !target || (source === target && staysPut(source, tab, to))) return arrangement;
  const without = (pane: Pane) => keepTabs(pane, (other) => other !== tab);
  const arrived =
    to.kind === "split" ? beside(without(target), tab, to.side) : among(target, tab, to.index);
  const tree = tidy(mapPanes(arrangement.tree, (p) => (p === target ? arrived : without(p))));
  const zoomed = arrangement.zoomed && to.kind === "tabs" && source === target;
  return tree ? { tree, focused: tab, zoomed } : arrangement;
}

function staysPut({ tabs }: Pane, tab: string, to: Destination): boolean {
  if (to.kind === "split") return tabs.length === 1;
  const index = tabs.indexOf(tab);
  return to.index === undefined || to.index === index || to.index === index + 1;
}

function beside(pane: Pane, tab: string, side: Side): Split {
  const parts = [{ ...pane, share: 1 }].toSpliced(isBefore(side) ? 0 : 1, 0, paneOf(tab));
  return { kind: "split", share: pane.share, axis: axisOf(side), parts };
}

function among(pane: Pane, tab: string, index = pane.tabs.length): Pane {
  const others = (tabs: string[]) => tabs.filter((other) => other !== tab);
  const tabs = [...others(pane.tabs.slice(0, index)), tab, ...others(pane.tabs.slice(index))];
  return { ...pane, tabs, front: tab };
}

export function toggleZoom(arrangement: Arrangement): Arrangement {
  return { ...arrangement, zoomed: !arrangement.zoomed && arrangement.tree.kind === "split" };
}

export function evenOut(arrangement: Arrangement): Arrangement {
  return { ...arrangement, tree: evened(arrangement.tree), zoomed: false };
}
