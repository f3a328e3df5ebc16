import type { ILink, ILinkProvider } from "@xterm/xterm";
import { call } from "../../api/call";
import { cellsOf, lineAt } from "../lines";
import type { TerminalView } from "../view";
import { fileMentions } from "./mentions";
import type { Target } from "./target";

/** No path wraps over more rows than this. */
const REACH = 4;
/** The most that `file.locate` takes. */
const MOST_NAMES = 256;
/** xterm asks again at every redraw of the row under the pointer. */
const FRESH_MS = 2000;

type Handlers = (target: Target) => Pick<ILink, "activate" | "hover" | "leave">;

/** Links the names of files that exist. */
export class FileLinks implements ILinkProvider {
  readonly #view: TerminalView;
  readonly #handlers: Handlers;
  #known: { text: string; links: ILink[]; row: number; at: number } | undefined;
  #lastRequest = 0;

  constructor(view: TerminalView, handlers: Handlers) {
    this.#view = view;
    this.#handlers = handlers;
  }

  provideLinks(row: number, answer: (links: ILink[]) => void): void {
    const request = ++this.#lastRequest;
    const { text } = lineAt(this.#view.xterm.buffer.active, row - 1, REACH);
    const known = this.#known;
    if (known?.row === row && known.text === text && performance.now() - known.at < FRESH_MS) {
      return answer([...known.links]);
    }
    void this.#linksAt(row).then((links) => {
      // xterm would take a late answer for that to its latest question.
      if (request !== this.#lastRequest || this.#view.lifetime.ended) return;
      this.#known = { text, links, row, at: performance.now() };
      answer([...links]);
    });
  }

  async #linksAt(row: number): Promise<ILink[]> {
    const { xterm, session } = this.#view;
    const buffer = xterm.buffer.active;
    const text = lineAt(buffer, row - 1, REACH);
    const mentions = fileMentions(text.text).slice(0, MOST_NAMES);
    if (mentions.length === 0) return [];
    const names = mentions.map(({ name }) => name);
    // Without the core there are no links, which is not worth a message at every move.
    const paths = await call("file.locate", { session, names }).catch(() => []);
    return mentions.flatMap(({ index, length, line, column }, at) => {
      const name = paths[at];
      if (!name) return [];
      const { start, end } = cellsOf(buffer, text, index, length);
      // xterm counts from 1 here, and includes the end.
      const range = { start: { x: start.x + 1, y: start.y + 1 }, end: { x: end.x, y: end.y + 1 } };
      return { range, text: name, ...this.#handlers({ name, line, column }) };
    });
  }
}
