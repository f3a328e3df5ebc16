import type { RefCallback } from "react";
import { create } from "zustand";
import type { Area } from "./geometry";

/** The room that panes share. It is known before a task is shown, so a switch measures nothing. */
export const useArea = create<Area>(() => ({ width: 0, height: 0 }));

/** A ref for the element that gives that room. */
export const measureArea: RefCallback<HTMLElement> = (element) => {
  if (!element) return undefined;
  const observer = new ResizeObserver(() =>
    useArea.setState({ width: element.clientWidth, height: element.clientHeight }),
  );
  observer.observe(element);
  return () => observer.disconnect();
};
