import "./machines.css";
import type { UsageReport } from "../api/generated";
import { Notice } from "../design/Notice";
import { count } from "../design/wording";
import { costText } from "../usage/money";
import { partsOf } from "./costs";

/** Each machine's part of a report. Nothing while there is no other machine. */
export function MachineCosts({ report }: { report: UsageReport }) {
  const parts = partsOf(report);
  const stale = parts.filter(({ isCurrent }) => !isCurrent).map(({ name }) => name);
  if (parts.length === 0) return null;
  const caveat = `No answer from ${stale.join(", ")}: the figures have only what was last seen there, and may be too low.`;
  return (
    <>
      <ul className="machine-costs selectable" aria-label="By machine">
        {parts.map(({ name, usage, isCurrent }) => (
          <li key={name}>
            <span className="muted truncate">{name}</span>
            <strong>{costText(usage)}</strong>
            <span className="hint">{isCurrent ? count(usage.calls, "call") : "not current"}</span>
          </li>
        ))}
      </ul>
      {stale.length > 0 && <Notice tone="warning" lines={[caveat]} />}
    </>
  );
}
