import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";

const useFocus = create(() => ({ wanted: false, blocked: false }));

/** Gives the focus to whatever the main area shows next. Only for something the user did. */
export function focusPane(): void {
  useFocus.setState({ wanted: true });
}

/** While a dialog is open, no pane takes the focus. */
export function blockPaneFocus(blocked: boolean): void {
  useFocus.setState({ blocked, wanted: false });
}

/** Calls `focus` when asked to, and when nothing else has the focus; never to take it away. */
export function usePaneFocus(focus: () => void, enabled = true): void {
  const { wanted, blocked } = useFocus();
  const takeFocus = useEffectEvent(focus);
  useEffect(() => {
    if (!enabled || blocked || !(wanted || document.activeElement === document.body)) return;
    takeFocus();
    if (wanted) useFocus.setState({ wanted: false });
  }, [enabled, wanted, blocked]);
}
