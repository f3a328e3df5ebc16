import "./panes.css";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { focusPane } from "../workspace/focus";
import { markFocused } from "./actions";
import { useArea } from "./area";
import type { Arrangement } from "./arrangement";
import { DividerHandle, type HeldDivider } from "./DividerHandle";
import { DragLayer } from "./DragLayer";
import { belowStrip, planView, STRIP_HEIGHT } from "./geometry";
import { moveDivider } from "./resizing";
import { assignSlots } from "./slots";
import type { Pane } from "./tree";

interface Props {
  arrangement: Arrangement;
  /** `first` is the pane in the top left corner. */
  renderStrip: (pane: Pane, first: boolean) => ReactNode;
  renderTab: (tab: string, focused: boolean) => ReactNode;
}

/**
 * Draws the tree as one flat list of boxes. A tab in view thus keeps its element, and so its
 * terminal, wherever it moves in the tree; a tab out of view is not mounted at all. What
 * `renderTab` returns may be given another tab, which makes a switch of task cheaper.
 */
export function Panes({ arrangement, renderStrip, renderTab }: Props) {
  const area = useArea();
  const [held, setHeld] = useState<HeldDivider>();
  const [lastSlots, setLastSlots] = useState(new Map<string, number>());
  if (area.width === 0) return null;
  const shown = held ? moveDivider(arrangement, area, held.id, held.position) : arrangement;
  const { panes, dividers } = planView(shown, area);
  const slots = assignSlots(
    lastSlots,
    panes.map(({ pane }) => pane.front),
  );
  if (slots !== lastSlots) setLastSlots(slots);
  const slotOf = (pane: Pane) => slots.get(pane.front) ?? 0;
  // In an order that no move changes, since an element that is moved loses the focus.
  const bySlot = panes.toSorted((a, b) => slotOf(a.pane) - slotOf(b.pane));
  const following = ({ front }: Pane) => {
    const dimmed = front !== arrangement.focused;
    // A tab that takes the keyboard just as another replaces it must not claim its place back.
    const follow = (event: SyntheticEvent) => dimmed && isOwn(event) && markFocused(front);
    return { "data-dimmed": dimmed || undefined, onPointerDown: follow, onFocus: follow };
  };
  return (
    <div className="panes" onClick={keepKeyboardInPane}>
      {panes.map(({ pane, box }, index) => (
        <div
          key={index}
          className="pane-strip"
          style={{ ...box, height: STRIP_HEIGHT }}
          {...following(pane)}
        >
          {renderStrip(pane, index === 0)}
        </div>
      ))}
      {bySlot.map(({ pane, box }) => (
        <div key={slotOf(pane)} className="pane-body" style={belowStrip(box)} {...following(pane)}>
          {renderTab(pane.front, pane.front === arrangement.focused)}
        </div>
      ))}
      {dividers.map((divider) => (
        <DividerHandle
          key={divider.id}
          divider={divider}
          held={divider.id === held?.id}
          onHold={setHeld}
        />
      ))}
      <DragLayer />
    </div>
  );
}

/** React also bubbles the events of a menu that was opened from here. */
function isOwn({ currentTarget, target }: SyntheticEvent): boolean {
  return target instanceof Node && currentTarget.contains(target);
}

/** A click on a blank part of a pane leaves the keyboard nowhere. */
function keepKeyboardInPane(): void {
  if (document.activeElement === document.body && !getSelection()?.toString()) focusPane();
}
