import type { Side } from "../../api/generated";
import type { Row } from "./rows";
import type { Section } from "./section";
import type { Remembered } from "./text";

/** A row, which is found again after its file has been changed, rearranged or read anew. */
export class Mark {
  #rows: Row[];
  #index: number;
  readonly #key: string | undefined;
  #line: { side: Side; text: Remembered } | undefined;

  constructor(
    readonly section: Section,
    index: number,
  ) {
    this.#rows = section.rows;
    this.#index = index;
    this.#key = section.rows[index]?.key;
    this.#rememberLine();
  }

  /** The header's, while the file is collapsed or its content is on the way. */
  get index(): number {
    const { rows, isOpen, isPending } = this.section;
    if (rows === this.#rows) return this.#index;
    if (!isOpen || (isPending && this.#key !== "pending")) return 0;
    this.#index = this.#find(rows);
    this.#rows = rows;
    this.#rememberLine();
    return this.#index;
  }

  get row(): Row | undefined {
    return this.section.rows[this.index];
  }

  get top(): number {
    return this.section.top + this.section.topOf(this.index);
  }

  get bottom(): number {
    return this.section.top + this.section.topOf(this.index + 1);
  }

  #rememberLine(): void {
    const [row, lines] = [this.#rows[this.#index], this.section.lines];
    if (!lines || (row?.kind !== "line" && row?.kind !== "gap")) return;
    // An agent's edits leave the old side as it is.
    const side = row.old === undefined ? "new" : "old";
    this.#line = { side, text: lines[side].remember(row[side] ?? 0) };
  }

  #find(rows: Row[]): number {
    const [line, lines] = [this.#line, this.section.lines];
    const wanted = line && lines?.[line.side].find(line.text);
    const found = rows.findIndex((row) => {
      if (!line || wanted === undefined) return row.key === this.#key;
      if (row.kind === "gap") return row[line.side] + row.count > wanted;
      return row.kind === "line" && (row[line.side] ?? -1) >= wanted;
    });
    return found >= 0 ? found : Math.min(this.#index, rows.length - 1);
  }
}
