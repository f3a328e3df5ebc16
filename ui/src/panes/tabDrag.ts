import { create } from "zustand";
import { currentPlace } from "../workspace/current";
import { focusPane } from "../workspace/focus";
import { sendTab } from "./actions";
import { moveTab } from "./arrangement";
import { contains, type Drop, dropOn, type Point } from "./dropping";
import { type Box, planView } from "./geometry";
import type { Gesture } from "./gesture";
import { hasRoom } from "./room";

interface TabDrag {
  tab: string;
  label: string;
  /** In the window. */
  pointer: Point;
  /** Its preview is placed in the window too. Absent where a drop would change nothing. */
  drop?: Drop & { fits: boolean };
}

export const useTabDrag = create<TabDrag | null>(() => null);

export function tabGesture(tab: string, label: string): Gesture {
  return {
    slack: 5,
    onMove: (pointer) =>
      useTabDrag.setState({ tab, label, pointer, drop: dropAt(tab, pointer) }, true),
    onEnd: (pointer) => {
      useTabDrag.setState(null, true);
      const drop = pointer && dropAt(tab, pointer);
      if (drop) sendTab(tab, drop.to);
      else focusPane();
    },
  };
}

function boxOf(element: Element): Box {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { left, top, width, height };
}

function dropAt(tab: string, pointer: Point): TabDrag["drop"] {
  const arrangement = currentPlace()?.arrangement;
  const element = document.querySelector(".panes");
  if (!arrangement || !element) return undefined;
  const { left, top, ...area } = boxOf(element);
  const target = planView(arrangement, area)
    .panes.map(({ pane, box }) => ({
      pane,
      box: { ...box, left: box.left + left, top: box.top + top },
    }))
    .find(({ box }) => contains(box, pointer));
  if (!target) return undefined;
  const tabs = [...element.querySelectorAll<HTMLElement>("[data-tab]")].filter(({ dataset }) =>
    target.pane.tabs.includes(dataset.tab ?? ""),
  );
  const drop = dropOn(target, tabs.map(boxOf), pointer);
  const moved = moveTab(arrangement, tab, drop.to);
  return moved === arrangement ? undefined : { ...drop, fits: hasRoom(arrangement, moved) };
}
