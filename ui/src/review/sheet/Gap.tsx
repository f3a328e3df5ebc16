import { ChevronDown, ChevronUp } from "lucide-react";
import { memo } from "react";
import { count } from "../../design/wording";
import { RowButton } from "../RowButton";
import { LINES_PER_REVEAL, revealGap } from "./moves";
import type { GapRow } from "./rows";
import type { Section } from "./section";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  section: Section;
  gap: GapRow;
}

export const Gap = memo(function Gap({ sheet, section, gap }: Props) {
  const isLong = gap.count > LINES_PER_REVEAL;
  return (
    <div className="diff-gap">
      <span>
        {isLong && !gap.isFirst && (
          <RowButton
            label={`Show the next ${LINES_PER_REVEAL} lines`}
            icon={ChevronDown}
            onClick={() => revealGap(sheet, section, gap, "top")}
          />
        )}
        {isLong && !gap.isLast && (
          <RowButton
            label={`Show the previous ${LINES_PER_REVEAL} lines`}
            icon={ChevronUp}
            onClick={() => revealGap(sheet, section, gap, "bottom")}
          />
        )}
      </span>
      <button type="button" tabIndex={-1} onClick={() => revealGap(sheet, section, gap)}>
        Show {count(gap.count, "unchanged line")}
      </button>
    </div>
  );
});
