import type { KeyboardEvent, PointerEvent } from "react";
import { focusPane } from "../workspace/focus";
import { consumeKey } from "../workspace/keys";
import { rearrange } from "./actions";
import { useArea } from "./area";
import { evenOut } from "./arrangement";
import type { Point } from "./dropping";
import type { Divider } from "./geometry";
import { moveDivider, positionOf, RESIZE_STEP } from "./resizing";
import { sum } from "./tree";
import { useGesture } from "./useGesture";

export interface HeldDivider {
  id: string;
  position: number;
}

const KEY_STEPS: Record<string, Record<string, number>> = {
  row: { ArrowLeft: -RESIZE_STEP, ArrowRight: RESIZE_STEP },
  column: { ArrowUp: -RESIZE_STEP, ArrowDown: RESIZE_STEP },
};

interface Props {
  divider: Divider;
  held: boolean;
  /** Reports a drag as it goes. It is saved when it ends, and not at every pixel. */
  onHold: (held: HeldDivider | undefined) => void;
}

export function DividerHandle({ divider, held, onHold }: Props) {
  const { id, split, index, lengths, box } = divider;
  const startDrag = useGesture();
  const save = (position: number) =>
    rearrange((arrangement) => moveDivider(arrangement, useArea.getState(), id, position));
  const onPointerDown = (press: PointerEvent) => {
    // Leaves the focus where it is.
    press.preventDefault();
    press.currentTarget.setPointerCapture(press.pointerId);
    const positionAt = ({ x, y }: Point) =>
      positionOf(divider) + (split.axis === "row" ? x - press.clientX : y - press.clientY);
    startDrag(press, {
      slack: 0,
      onMove: (point) => onHold({ id, position: positionAt(point) }),
      onEnd: (point) => {
        if (point) save(positionAt(point));
        onHold(undefined);
      },
    });
  };
  const onKeyDown = ({ key, nativeEvent }: KeyboardEvent) => {
    const step = KEY_STEPS[split.axis]?.[key];
    if (step) save(positionOf(divider) + step);
    if (key !== "Escape") return;
    consumeKey(nativeEvent);
    focusPane();
  };
  return (
    <div
      className="pane-divider"
      role="separator"
      aria-label="Pane size"
      aria-orientation={split.axis === "row" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round((100 * sum(lengths.slice(0, index + 1))) / sum(lengths))}
      tabIndex={0}
      data-held={held || undefined}
      style={box}
      onDoubleClick={() => rearrange(evenOut)}
      {...{ onPointerDown, onKeyDown }}
    />
  );
}
