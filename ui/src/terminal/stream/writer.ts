import type { Terminal } from "@xterm/xterm";
import { type Bookmark, placeBookmark, returnTo } from "./bookmark";
import { joinBytes, utf8Bytes } from "./bytes";
import type { Snapshot } from "./output";
import { RESET, RESET_COLOURS } from "./reset";

const COLOUR_COMMANDS = [4, 10, 11, 12];

/** xterm parses in a timer that was set before this one, so a busy machine cannot trip it. */
const STALL_MS = 1000;

/** Writes to an xterm, and notices when it has stopped parsing, as it does after any throw. */
export class Writer {
  readonly #xterm: Terminal;
  readonly #onStall: () => void;
  #replay: { stage: "queued" } | { stage: "parsing"; bookmark: Bookmark } | undefined;
  #recoloured = false;

  constructor(xterm: Terminal, onStall: () => void) {
    this.#xterm = xterm;
    this.#onStall = onStall;
    xterm.parser.registerEscHandler({ final: "c" }, () => {
      if (this.#replay?.stage === "queued") {
        this.#replay = { stage: "parsing", bookmark: placeBookmark(xterm) };
      }
      return false;
    });
    for (const command of COLOUR_COMMANDS) {
      xterm.parser.registerOscHandler(command, () => {
        this.#recoloured = true;
        return false;
      });
    }
  }

  /** While true, whatever xterm emits comes from a snapshot and not from the user. */
  get replaying(): boolean {
    return this.#replay?.stage === "parsing";
  }

  /** Never settles if xterm stalls. */
  write(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve) => {
      const watchdog = setTimeout(this.#onStall, STALL_MS);
      this.#xterm.write(bytes, () => {
        clearTimeout(watchdog);
        resolve();
      });
    });
  }

  /**
   * xterm parses one write in one task, so no frame and no key can fall between the reset and the
   * last byte. Mode 2026 could not promise that: a reset switches it off and empties the rows.
   */
  async replay({ size, chunks }: Snapshot): Promise<void> {
    this.#xterm.resize(size.cols, size.rows);
    const reset = utf8Bytes(this.#recoloured ? RESET + RESET_COLOURS : RESET);
    this.#recoloured = false;
    this.#replay = { stage: "queued" };
    await this.write(joinBytes([reset, ...chunks]));
    this.#finishReplay();
  }

  #finishReplay(): void {
    if (this.#replay?.stage === "parsing") returnTo(this.#xterm, this.#replay.bookmark);
    this.#replay = undefined;
  }
}
