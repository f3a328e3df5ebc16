import type { RefCallback } from "react";
import { create } from "zustand";
import { useLayout } from "../layout/store";
import { dockedWidth, useSide } from "../side/store";
import type { Area } from "./geometry";

/**
 * The room that panes share. It is known before a task is shown, so a switch measures nothing. On a
 * page without the side panel it is what a task would get, so a new one starts at the right size.
 */
export const useArea = create<Area>(() => ({ width: 0, height: 0 }));

function shareFloor(): void {
  const [side, layout] = [useSide.getState(), useLayout.getState()];
  const taken = layout.selection?.kind === "session" ? 0 : dockedWidth(side, layout);
  const area = { width: side.floor.width - taken, height: side.floor.height };
  const before = useArea.getState();
  if (area.width !== before.width || area.height !== before.height) useArea.setState(area);
}

useSide.subscribe(shareFloor);
useLayout.subscribe(shareFloor);

/** A ref for the element that the panes share with the side panel. */
export const measureFloor: RefCallback<HTMLElement> = (element) => {
  if (!element) return undefined;
  const observer = new ResizeObserver(() =>
    useSide.setState({ floor: { width: element.clientWidth, height: element.clientHeight } }),
  );
  observer.observe(element);
  return () => observer.disconnect();
};
