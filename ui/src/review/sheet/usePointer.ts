import { type MouseEvent, useRef, useState } from "react";
import type { Side } from "../../api/generated";
import type { Review } from "../acts";
import { beginComment } from "../comments/writing";
import { Mark } from "./mark";
import { hunkOf } from "./rows";
import type { Section } from "./section";
import type { Sheet } from "./sheet";

/** A press puts the cursor on a row. From a line's number, it selects lines to comment on. */
export function usePointer(sheet: Sheet, section: Section, review: Review | undefined) {
  const [hovered, setHovered] = useState<number>();
  const dragging = useRef(false);
  const onMouseDown = (event: MouseEvent) => {
    const { index, side, onNumber, onButton } = pointedAt(event);
    if (onButton || index === undefined) return;
    const before = sheet.cursor?.at.section === section ? sheet.cursor : undefined;
    const at = new Mark(section, index);
    const extended = before && event.shiftKey && { ...before, at, from: before.from ?? before.at };
    sheet.moveTo(extended || { at, side }, "none");
    dragging.current = onNumber && event.button === 0;
  };
  const onMouseMove = (event: MouseEvent) => {
    const { index } = pointedAt(event);
    setHovered(hunkOf(section.rows[index ?? 0]));
    dragging.current &&= event.buttons === 1;
    const { cursor } = sheet;
    if (!dragging.current || !cursor || index === undefined || index === cursor.at.index) return;
    sheet.moveTo(
      { ...cursor, at: new Mark(section, index), from: cursor.from ?? cursor.at },
      "none",
    );
  };
  const onMouseUp = () => {
    if (dragging.current && review && sheet.cursor) beginComment(sheet, sheet.cursor, review.diff);
    dragging.current = false;
  };
  const onMouseLeave = () => setHovered(undefined);
  return { hovered, handlers: { onMouseDown, onMouseMove, onMouseUp, onMouseLeave } };
}

function pointedAt({ target }: MouseEvent) {
  const within = (selector: string) =>
    target instanceof Element ? target.closest<HTMLElement>(selector) : null;
  const row = within("[data-row]")?.dataset.row;
  const side: Side = within('[data-of="old"]') ? "old" : "new";
  return {
    index: row === undefined ? undefined : Number(row),
    side,
    onNumber: within(".diff-number") !== null,
    onButton: within("button") !== null,
  };
}
