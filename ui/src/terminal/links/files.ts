import type { ILink, ILinkProvider } from "@xterm/xterm";
import { call } from "../../api/call";
import { cellsOf, type Line, lineAt } from "../lines";
import type { TerminalView } from "../view";
import { fileMentions } from "./mentions";
import type { Target } from "./target";

/** No path wraps over more rows than this. */
const REACH = 4;
/** The most that `file.locate` takes. */
const MOST_NAMES = 256;

type Handlers = (target: Target) => Pick<ILink, "activate" | "hover" | "leave">;

/** Links the names of files that exist. */
export class FileLinks implements ILinkProvider {
  readonly #view: TerminalView;
  readonly #handlers: Handlers;
  /** xterm asks again at every redraw of the row under the pointer. */
  #known: { key: string; links: ILink[] } | undefined;
  #lastRequest = 0;

  constructor(view: TerminalView, handlers: Handlers) {
    this.#view = view;
    this.#handlers = handlers;
  }

  provideLinks(row: number, answer: (links: ILink[]) => void): void {
    const request = ++this.#lastRequest;
    const line = lineAt(this.#view.xterm.buffer.active, row - 1, REACH);
    const key = JSON.stringify(line);
    if (this.#known?.key === key) return answer([...this.#known.links]);
    void this.#linksIn(line).then((links) => {
      // xterm would take a late answer for that to its latest question.
      if (request !== this.#lastRequest || this.#view.lifetime.ended) return;
      this.#known = { key, links };
      answer([...links]);
    });
  }

  async #linksIn(text: Line): Promise<ILink[]> {
    const { xterm, session } = this.#view;
    const buffer = xterm.buffer.active;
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
