import "./resize-edge.css";
import { type KeyboardEvent, type PointerEvent, useRef } from "react";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

interface Props {
  label: string;
  /** Which edge of its parent it is. */
  edge: "left" | "right";
  width: number;
  limits: { min: number; initial: number; max: number };
  /** Reports a drag as it goes, and then undefined. */
  onDrag: (width: number | undefined) => void;
  /** When a drag ends, and not at every pixel. */
  onSave: (width: number) => void;
}

/** Changes the width of its parent. */
export function ResizeEdge({ label, edge, width, limits, onDrag, onSave }: Props) {
  const dragged = useRef<number>(undefined);
  const clamp = (wanted: number) => Math.round(Math.min(limits.max, Math.max(limits.min, wanted)));
  const onPointerDown = (event: PointerEvent) => {
    // Leaves the focus where it is.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    if (!currentTarget.hasPointerCapture(pointerId) || !currentTarget.parentElement) return;
    const { left, right } = currentTarget.parentElement.getBoundingClientRect();
    dragged.current = clamp(edge === "right" ? clientX - left : right - clientX);
    onDrag(dragged.current);
  };
  const onRelease = () => {
    if (dragged.current !== undefined) onSave(dragged.current);
    dragged.current = undefined;
    onDrag(undefined);
  };
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const step = (KEY_STEPS[key] ?? 0) * (edge === "right" ? 1 : -1);
    // A narrow window shows less than the saved width.
    if (step) onSave(clamp((currentTarget.parentElement?.offsetWidth ?? width) + step));
  };
  return (
    <div
      className="resize-edge"
      data-edge={edge}
      role="separator"
      aria-label={label}
      aria-orientation="vertical"
      aria-valuemin={limits.min}
      aria-valuemax={limits.max}
      aria-valuenow={width}
      tabIndex={0}
      onLostPointerCapture={onRelease}
      onDoubleClick={() => onSave(limits.initial)}
      {...{ onPointerDown, onPointerMove, onKeyDown }}
    />
  );
}
