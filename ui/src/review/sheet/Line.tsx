import "../../syntax/syntax.css";
import { memo } from "react";
import type { Side } from "../../api/generated";
import { count } from "../../design/wording";
import { NO_SPANS, type Spans, spansWithin } from "../../syntax/spans";
import type { Lines } from "./content";
import { changedWords, cut, LONGEST_LINE } from "./pieces";
import type { LineRow } from "./rows";

interface Props {
  row: LineRow;
  lines: Lines;
  split: boolean;
  /** The side on which it is selected or commented on. */
  marked: Side | undefined;
  /** Given apart from `lines`, since they arrive later. */
  oldSpans: Spans | undefined;
  newSpans: Spans | undefined;
}

export const Line = memo(function Line({ row, lines, split, marked, oldSpans, newSpans }: Props) {
  const isChanged = row.hunk !== undefined;
  const half = (side: Side) => {
    const index = row[side];
    if (index === undefined) return <div className="diff-line" data-empty />;
    // An unchanged line reads the same on both sides.
    const [source, at] = isChanged ? [side, index] : (["new", row.new ?? 0] as const);
    const spans = (source === "old" ? oldSpans : newSpans) ?? NO_SPANS;
    return (
      <div
        className="diff-line"
        data-of={side}
        data-changed={isChanged || undefined}
        data-marked={(split ? marked === side : marked) || undefined}
      >
        {!split && <span className="diff-number" data-number={numberOf(row.old)} />}
        <span className="diff-number" data-number={numberOf(split ? index : row.new)} />
        <code>
          {code(lines, source, at, row.hunk, spans)}
          {isChanged && <Ending lines={lines} side={side} index={index} />}
        </code>
      </div>
    );
  };
  if (!split) return half(row.new === undefined ? "old" : "new");
  return (
    <>
      {half("old")}
      {half("new")}
    </>
  );
});

const numberOf = (index: number | undefined) => (index === undefined ? "" : index + 1);

function code(lines: Lines, side: Side, index: number, hunk: number | undefined, spans: Spans) {
  const [whole, start] = [lines[side].line(index), lines[side].start(index)];
  const line = whole.slice(0, LONGEST_LINE);
  const words = changedWords(whole, partnersOf(lines, side, index, hunk), side === "old");
  const pieces = cut(line, [spansWithin(spans, start, start + line.length), words]);
  const rest = whole.length - line.length;
  return (
    <>
      {pieces.map(({ text, name }, at) =>
        name ? (
          <span key={at} className={name}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
      {rest > 0 && <small>{count(rest, "more character")}</small>}
    </>
  );
}

/** Those that it may have replaced, or been replaced by: counted from each end of the hunk. */
function partnersOf(lines: Lines, side: Side, index: number, place: number | undefined) {
  const hunk = lines.hunks[place ?? -1];
  if (!hunk) return [];
  const other = side === "old" ? "new" : "old";
  const [step, length] = [index - hunk[`${side}_start`], hunk[`${other}_count`]];
  return [...new Set([step, step + length - hunk[`${side}_count`]])]
    .filter((at) => at >= 0 && at < length)
    .map((at) => lines[other].line(hunk[`${other}_start`] + at));
}

function Ending({ lines, side, index }: { lines: Lines; side: Side; index: number }) {
  const ending = lines[side].ending(index);
  if (ending === "") return <small>No newline at end of file</small>;
  return lines.endingsDiffer && <small>{ending === "\n" ? "LF" : "CRLF"}</small>;
}
