import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Prose } from "../design/Prose";

const MOST_LINES = 100;

interface Props {
  summary: string;
  lines: { what: string; note: string }[];
  /** With those that the core left out. */
  total?: number;
}

/** A list that is drawn only once it is opened. */
export function Details({ summary, lines, total = lines.length }: Props) {
  const [open, setOpen] = useState(false);
  const shown = lines.slice(0, MOST_LINES);
  return (
    <div className="details hint">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        {summary}
      </button>
      {open && (
        <ul className="selectable">
          {shown.map(({ what, note }, index) => (
            <li key={index}>
              <span>{what}</span> <Prose text={note} />
            </li>
          ))}
          {total > shown.length && <li>And {(total - shown.length).toLocaleString("en")} more</li>}
        </ul>
      )}
    </div>
  );
}
