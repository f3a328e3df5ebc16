import "./tasks.css";
import type { ChangeCount } from "../api/generated";

const BRIEF = new Intl.NumberFormat("en", { notation: "compact" });

export function LineCounts({ added, removed }: Pick<ChangeCount, "added" | "removed">) {
  return (
    <span className="task-lines">
      {(added > 0 || removed === 0) && <span data-added>+{BRIEF.format(added)}</span>}
      {added > 0 && removed > 0 && " "}
      {removed > 0 && <span data-removed>−{BRIEF.format(removed)}</span>}
    </span>
  );
}
