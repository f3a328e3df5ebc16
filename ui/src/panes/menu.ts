import {
  ArrowDownToLine,
  ArrowLeft,
  ArrowLeftToLine,
  ArrowRight,
  ArrowRightToLine,
  ArrowUpToLine,
  Equal,
  Maximize2,
  Minimize2,
} from "lucide-react";
import { runCommand } from "../commands/run";
import type { MenuItem } from "../design/Menu";
import { sendTab } from "./actions";
import type { Arrangement, Destination } from "./arrangement";
import type { Area } from "./geometry";
import { alongStrip, towards } from "./moves";

const MOVE_ICONS = {
  left: ArrowLeftToLine,
  right: ArrowRightToLine,
  up: ArrowUpToLine,
  down: ArrowDownToLine,
  earlier: ArrowLeft,
  later: ArrowRight,
};

/** The moves that would take this tab somewhere. */
export function moveMenu({ tree }: Arrangement, area: Area, tab: string): MenuItem[] {
  const item = (way: keyof typeof MOVE_ICONS, to: Destination | undefined): MenuItem[] => {
    if (!to) return [];
    const run = () => sendTab(tab, to);
    return [{ label: `Move tab ${way}`, icon: MOVE_ICONS[way], command: `tab.move_${way}`, run }];
  };
  const sides = ["left", "right", "up", "down"] as const;
  return [
    ...sides.flatMap((side) => item(side, towards(tree, area, tab, side))),
    ...item("earlier", alongStrip(tree, tab, -1)),
    ...item("later", alongStrip(tree, tab, 1)),
  ];
}

/** For the focused pane, which a pane becomes as its menu opens. */
export function paneMenu({ tree, zoomed }: Arrangement): MenuItem[] {
  if (tree.kind === "pane") return [];
  return [
    {
      label: zoomed ? "Zoom out" : "Zoom in",
      icon: zoomed ? Minimize2 : Maximize2,
      command: "pane.zoom",
      run: () => runCommand("pane.zoom"),
    },
    {
      label: "Even out the panes",
      icon: Equal,
      command: "pane.even_out",
      run: () => runCommand("pane.even_out"),
    },
  ];
}

/** Joins menus, with a line between those that have items. */
export function inGroups(...groups: MenuItem[][]): MenuItem[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, at) =>
      group.map((item, i) => ({ ...item, startsGroup: i === 0 ? at > 0 : item.startsGroup })),
    );
}
