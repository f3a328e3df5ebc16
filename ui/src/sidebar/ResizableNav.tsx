import { type ReactNode, useState } from "react";
import { ResizeEdge } from "../design/ResizeEdge";
import { SIDEBAR_WIDTH } from "../layout/layout";
import { changeLayout, useLayout } from "../layout/store";

/** The sidebar's frame. */
export function ResizableNav({ children }: { children: ReactNode }) {
  const saved = useLayout((layout) => layout.sidebarWidth);
  const [dragged, setDragged] = useState<number>();
  const width = dragged ?? saved;
  return (
    <nav className="sidebar" aria-label="Sidebar" style={{ width }}>
      {children}
      <ResizeEdge
        label="Sidebar width"
        edge="right"
        width={width}
        limits={SIDEBAR_WIDTH}
        onDrag={setDragged}
        onSave={(sidebarWidth) => changeLayout({ sidebarWidth })}
      />
    </nav>
  );
}
