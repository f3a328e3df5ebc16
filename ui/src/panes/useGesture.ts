import { type PointerEvent, useEffect, useRef } from "react";
import { followDrag, type Gesture } from "./gesture";

/** Gives a way to start a drag from a press. The drag is cancelled if the component goes. */
export function useGesture(): (press: PointerEvent, gesture: Gesture) => void {
  const cancel = useRef<() => void>(null);
  useEffect(() => () => cancel.current?.(), []);
  return (press, gesture) => {
    if (press.button !== 0) return;
    cancel.current?.();
    cancel.current = followDrag(press.nativeEvent, gesture);
  };
}
