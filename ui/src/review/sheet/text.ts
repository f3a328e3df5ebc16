import type { Spans } from "../../syntax/spans";

/** One side of a file. Lines count from 0. */
export class Text {
  /** Once it has been highlighted. */
  spans: Spans | undefined;
  /** Where each line starts, and then where the text ends. */
  readonly #starts = [0];

  constructor(readonly whole: string) {
    for (let at = whole.indexOf("\n"); at >= 0; at = whole.indexOf("\n", at + 1))
      this.#starts.push(at + 1);
    if (this.lacksFinalNewline) this.#starts.push(whole.length);
  }

  get count(): number {
    return this.#starts.length - 1;
  }

  get lacksFinalNewline(): boolean {
    return this.whole !== "" && !this.whole.endsWith("\n");
  }

  /** Null if no line has ended. */
  get endings(): "LF" | "CRLF" | "mixed" | null {
    let [lf, crlf] = [false, false];
    for (let index = 0; index < this.count; index += 1) {
      const ending = this.ending(index);
      lf ||= ending === "\n";
      crlf ||= ending === "\r\n";
    }
    if (lf) return crlf ? "mixed" : "LF";
    return crlf ? "CRLF" : null;
  }

  start(index: number): number {
    return this.#starts[index] ?? this.whole.length;
  }

  ending(index: number): "\n" | "\r\n" | "" {
    const next = this.start(index + 1);
    if (this.whole[next - 1] !== "\n") return "";
    return this.whole[next - 2] === "\r" ? "\r\n" : "\n";
  }

  length(index: number): number {
    return this.start(index + 1) - this.start(index) - this.ending(index).length;
  }

  /** Without its ending. */
  line(index: number): string {
    return this.whole.slice(this.start(index), this.start(index) + this.length(index));
  }

  /** What `find` needs to know a line again. */
  remember(index: number): Remembered {
    const lines = [0, 1, 2].map((step) => this.#opening(index + step));
    return { index, lines };
  }

  /** The nearest line that reads the same, best with the same lines after it; else the same place. */
  find({ index, lines }: Remembered): number {
    const nearest = (wanted: string[]) => {
      const fits = (at: number) =>
        at >= 0 &&
        at < this.count &&
        wanted.every((line, step) => this.#opening(at + step) === line);
      for (let away = 0; away <= Math.max(index, this.count); away += 1) {
        if (fits(index + away)) return index + away;
        if (fits(index - away)) return index - away;
      }
      return undefined;
    };
    return nearest(lines) ?? nearest(lines.slice(0, 1)) ?? Math.min(index, this.count - 1);
  }

  #opening(index: number): string {
    return index < this.count ? this.line(index).slice(0, REMEMBERED_CHARACTERS) : "";
  }
}

const REMEMBERED_CHARACTERS = 200;

export interface Remembered {
  index: number;
  lines: string[];
}
