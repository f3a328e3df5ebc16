import { createPortal } from "react-dom";
import { NO_ROOM } from "./room";
import { useTabDrag } from "./tabDrag";

/** Covers the window while a tab is dragged, so that no program sees the pointer. */
export function DragLayer() {
  const drag = useTabDrag();
  if (!drag) return null;
  const { label, pointer, drop } = drag;
  const caret = drop?.to.kind === "tabs" && drop.to.index !== undefined;
  return createPortal(
    <div className="drag-layer">
      {drop && (
        <div
          className={caret ? "drop-caret" : "drop-preview"}
          data-refused={!drop.fits || undefined}
          style={drop.preview}
        >
          {!drop.fits && <span className="raised">{NO_ROOM}</span>}
        </div>
      )}
      <div className="drag-ghost raised truncate" style={{ left: pointer.x, top: pointer.y }}>
        {label}
      </div>
    </div>,
    document.body,
  );
}
