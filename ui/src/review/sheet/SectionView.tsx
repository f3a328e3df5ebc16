import type { Review } from "../acts";
import { placeOf } from "../comments/note";
import { shownPath } from "../../files/paths";
import { FileHeader, HunkButtons } from "./FileHeader";
import { Line } from "./Line";
import { passageOf } from "./moves";
import { OtherRow } from "./OtherRow";
import { hunkOf, type LineRow, type Row } from "./rows";
import type { Drawn, Sheet } from "./sheet";
import { usePointer } from "./usePointer";

interface Props extends Drawn {
  sheet: Sheet;
  review: Review | undefined;
}

export function SectionView({ sheet, review, section, indexes }: Props) {
  const { file, rows, lines } = section;
  const cursor = sheet.cursor?.at.section === section ? sheet.cursor : undefined;
  const { hovered, handlers } = usePointer(sheet, section, review);
  const live = [hovered, hunkOf(cursor?.at.row)];
  const passages = [
    ...(lines ? section.notes.map((note) => placeOf(note, lines)) : []),
    cursor?.from && passageOf(cursor),
  ];
  const markedSide = (row: LineRow) =>
    passages.find((p) => p && (row[p.side] ?? -1) >= p.first && (row[p.side] ?? -1) <= p.last)
      ?.side;
  const draw = (row: Row, index: number) => {
    if (row.kind !== "line" || !lines) return <OtherRow {...{ sheet, section, row, index }} />;
    const spans = { oldSpans: lines.old.spans, newSpans: lines.new.spans };
    return (
      <>
        <Line row={row} lines={lines} split={section.isSplit} marked={markedSide(row)} {...spans} />
        {review && row.startsHunk && live.includes(row.hunk) && (
          <HunkButtons {...{ sheet, review, section, index }} hunk={row.hunk ?? 0} />
        )}
      </>
    );
  };
  return (
    <section
      className="diff-file"
      aria-label={shownPath(file.path)}
      data-split={section.isSplit || undefined}
      style={{ top: section.top, height: section.height }}
      {...handlers}
    >
      <FileHeader
        {...{ sheet, section, file }}
        scope={review?.scope}
        isOpen={section.isOpen}
        notes={section.notes.length}
        hasCursor={cursor?.at.index === 0}
      />
      {indexes.map((index) => {
        const row = rows[index];
        return (
          row && (
            <div
              key={row.key}
              className="diff-row"
              data-row={index}
              data-kind={row.kind}
              data-cursor={cursor?.at.index === index || undefined}
              style={{ top: section.topOf(index) }}
            >
              {draw(row, index)}
            </div>
          )
        );
      })}
    </section>
  );
}
