// A drag by pointer events, since the web view's own drag and drop is taken by dropped files.

import { consumeKey } from "../workspace/keys";
import type { Point } from "./dropping";

export interface Gesture {
  /** How far the pointer must go before a press is a drag, in pixels. */
  slack: number;
  onMove: (point: Point) => void;
  /** After any `onMove`: the point of release, or nothing if the drag was cancelled. */
  onEnd: (point: Point | undefined) => void;
}

const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });

/** Follows a press until its release. Escape cancels it, as does the function that is returned. */
export function followDrag(press: PointerEvent, { slack, onMove, onEnd }: Gesture): () => void {
  const following = new AbortController();
  let dragging = false;
  const end = (point?: Point) => {
    following.abort();
    if (dragging) onEnd(point);
    dragging = false;
  };
  const move = (event: PointerEvent) => {
    dragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > slack;
    if (dragging) onMove(pointOf(event));
  };
  const escape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !dragging) return;
    consumeKey(event);
    end();
  };
  const options = { capture: true, signal: following.signal };
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", (event) => end(pointOf(event)), options);
  window.addEventListener("pointercancel", () => end(), options);
  window.addEventListener("keydown", escape, options);
  // Not captured: only the window's own blur counts.
  window.addEventListener("blur", () => end(), { signal: following.signal });
  return () => end();
}
