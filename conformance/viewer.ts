// An xterm.js set up as the window's is, and all that can be known about its state.
import headless, { type IBuffer, type IBufferCell } from "@xterm/headless";

import { MAX_SCROLLBACK_ROWS } from "../ui/src/terminal/model.generated.ts";
import { applyHostWidths } from "../ui/src/terminal/unicode.ts";
import type { Size } from "./model.ts";

/** The parts of xterm.js that have no public reader. */
interface Internals {
  writeSync(data: string | Uint8Array): void;
  buffer: { scrollTop: number; scrollBottom: number };
  coreService: {
    kittyKeyboard: { flags: number };
    decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean };
  };
  mouseStateService: { activeEncoding: string };
  _inputHandler: { getAttrData(): Attributes };
  _oscLinkService: { registerLink(link: { uri: string }): number };
}

interface Attributes {
  fg: number;
  bg: number;
  extended: { urlId: number; underlineStyle: number; underlineColor: number };
}

const HAS_EXTENDED = 0x10000000;
/** What xterm.js leaves after `SGR 59`, and draws as it does no colour. */
const NO_COLOUR = 0x3ffffff;

export class Viewer {
  readonly #xterm: headless.Terminal;
  readonly #core: Internals;
  readonly #links = new Map<number, string>();
  #title = "";
  /** What it has sent to the program by itself. */
  replies = "";

  constructor(size: Size, output: string | Uint8Array = "") {
    this.#xterm = new headless.Terminal({
      ...size,
      scrollback: MAX_SCROLLBACK_ROWS,
      vtExtensions: { kittyKeyboard: true },
      windowOptions: { pushTitle: true, popTitle: true },
      allowProposedApi: true,
      logLevel: "off",
    });
    applyHostWidths(this.#xterm);
    this.#core = (this.#xterm as unknown as { _core: Internals })._core;
    this.#xterm.onTitleChange((title) => (this.#title = title));
    this.#xterm.onData((reply) => (this.replies += reply));
    this.#rememberLinks();
    this.write(output);
  }

  write(output: string | Uint8Array): void {
    this.#core.writeSync(output);
  }

  resize({ cols, rows }: Size): void {
    this.#xterm.resize(cols, rows);
  }

  state({ scrollback = true } = {}) {
    const { normal, alternate, active } = this.#xterm.buffer;
    const { buffer, coreService, mouseStateService, _inputHandler } = this.#core;
    return {
      primary: this.#rows(normal, scrollback ? 0 : normal.baseY),
      alternate: active.type === "alternate" ? this.#rows(alternate, 0) : null,
      cursor: [active.cursorY, active.cursorX],
      cursorShape: [
        coreService.decPrivateModes.cursorStyle,
        coreService.decPrivateModes.cursorBlink,
      ],
      margins: [buffer.scrollTop, buffer.scrollBottom],
      pen: this.#look(_inputHandler.getAttrData()),
      title: this.#title,
      // A frame that is half drawn lasts a moment, and the window ends it with each snapshot.
      modes: { ...this.#xterm.modes, synchronizedOutputMode: null },
      mouseEncoding: mouseStateService.activeEncoding,
      keyboard: coreService.kittyKeyboard.flags,
    };
  }

  /** xterm.js may forget the address of a link whose row has moved, though its cells keep it. */
  #rememberLinks(): void {
    const service = this.#core._oscLinkService;
    const register = service.registerLink.bind(service);
    service.registerLink = (link) => {
      const id = register(link);
      this.#links.set(id, link.uri);
      return id;
    };
  }

  /** Each row as its cells between bars, with the look in braces where it changes. */
  #rows(buffer: IBuffer, first: number): string[] {
    const cell = buffer.getNullCell();
    return Array.from({ length: buffer.length - first }, (_, index) => {
      const line = buffer.getLine(first + index);
      // Nothing is above the first row for it to continue.
      let [row, look] = [line?.isWrapped && index > 0 ? "↪" : "", ""];
      for (let col = 0; col < this.#xterm.cols && line?.getCell(col, cell); col += 1) {
        const own = this.#look(cell as IBufferCell & Attributes);
        row += `${own === look ? "" : `{${own}}`}${text(cell)}|`;
        look = own;
      }
      return row;
    });
  }

  #look({ fg, bg, extended }: Attributes): string {
    const look = [fg, bg & ~HAS_EXTENDED].map((word) => (word >>> 0).toString(16));
    if (!(bg & HAS_EXTENDED)) return fg === 0 && bg === 0 ? "" : look.join();
    const { urlId, underlineStyle, underlineColor } = extended;
    const colour = underlineColor === NO_COLOUR ? 0 : underlineColor;
    return [...look, underlineStyle, colour, this.#links.get(urlId)].join();
  }
}

/** An erased cell is drawn and copied as a space is. */
function text(cell: IBufferCell): string {
  if (cell.getWidth() === 0) return `~${cell.getChars()}`;
  return (cell.getChars() || " ") + (cell.getWidth() === 2 ? "~" : "");
}
