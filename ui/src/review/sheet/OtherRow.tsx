// Every row that is not a line of code.

import { type ReactNode, useEffect, useRef } from "react";
import type { Note } from "../comments/note";
import { NoteCard } from "../comments/NoteCard";
import { Body } from "./Body";
import { Gap } from "./Gap";
import { Mark } from "./mark";
import type { Row } from "./rows";
import type { Section } from "./section";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  section: Section;
  row: Row;
  index: number;
}

export function OtherRow({ sheet, section, row, index }: Props) {
  switch (row.kind) {
    case "gap":
      return <Gap sheet={sheet} section={section} gap={row} />;
    case "remark":
      return <p className="diff-remark">{row.text}</p>;
    case "pending":
      return <p className="diff-remark after-a-moment">Loading…</p>;
    case "note":
      return <NoteRow {...{ sheet, section, index }} note={row.note} />;
    case "body":
      return (
        <Growing sheet={sheet}>
          {section.content && (
            <Body content={section.content} onRetry={() => sheet.change(() => section.release())} />
          )}
        </Growing>
      );
    default:
      return null;
  }
}

function NoteRow({ sheet, section, index, note }: Omit<Props, "row"> & { note: Note }) {
  const element = useRef<HTMLDivElement>(null);
  const side = note.side;
  const leave = () =>
    element.current?.closest<HTMLElement>(".diff")?.focus({ preventScroll: true });
  const take = () => sheet.moveTo({ at: new Mark(section, index), side }, "nearest");
  return (
    <Growing sheet={sheet}>
      <div ref={element} className="diff-note" data-of={side} onFocus={take} onInput={take}>
        <NoteCard note={note} onLeave={leave} />
      </div>
    </Growing>
  );
}

/** For a row whose height changes by itself. */
function Growing({ sheet, children }: { sheet: Sheet; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() => sheet.resized());
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [sheet]);
  return <div ref={element}>{children}</div>;
}
