import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { clampSidebarWidth, SIDEBAR_WIDTH } from "../layout/layout";
import { changeLayout, useLayout } from "../layout/store";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

const saveWidth = (width: number) => changeLayout({ sidebarWidth: clampSidebarWidth(width) });

/** The sidebar's frame. Its width is saved when a drag ends, and not at every pixel. */
export function ResizableNav({ children }: { children: ReactNode }) {
  const saved = useLayout((layout) => layout.sidebarWidth);
  const [dragged, setDragged] = useState<number>();
  const width = dragged ?? saved;
  const onPointerDown = (event: PointerEvent) => {
    // Leaves the focus where it is.
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    // The release can come before the next render, and must see this width.
    flushSync(() => setDragged(clampSidebarWidth(event.clientX)));
  };
  const onRelease = () => {
    saveWidth(width);
    setDragged(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = KEY_STEPS[event.key];
    // A narrow window shows less than the saved width.
    if (step) saveWidth((event.currentTarget.parentElement?.offsetWidth ?? width) + step);
  };
  return (
    <nav className="sidebar" aria-label="Sidebar" style={{ width }}>
      {children}
      <div
        className="sidebar-edge"
        role="separator"
        aria-label="Sidebar width"
        aria-orientation="vertical"
        aria-valuemin={SIDEBAR_WIDTH.min}
        aria-valuemax={SIDEBAR_WIDTH.max}
        aria-valuenow={width}
        tabIndex={0}
        onLostPointerCapture={onRelease}
        onDoubleClick={() => saveWidth(SIDEBAR_WIDTH.initial)}
        {...{ onPointerDown, onPointerMove, onKeyDown }}
      />
    </nav>
  );
}
