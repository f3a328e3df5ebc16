import type { Terminal } from "@xterm/xterm";
import type { Lifetime } from "../lifetime";
import { type Bookmark, placeBookmark, returnTo } from "./bookmark";
import { joinBytes, LINE_FEED, utf8Bytes } from "./bytes";
import type { Snapshot } from "./output";
import { RESET, RESET_COLOURS, SHOW_CURSOR } from "./reset";

/** An OSC of our own, which marks the moment when xterm gets to a snapshot. No host sends it. */
const REPLAY_BEGINS = 7599;
const COLOUR_COMMANDS = [4, 10, 11, 12];

/** xterm parses in a timer that was set before this one, so a busy machine cannot trip it. */
const STALL_MS = 1000;

/** Writes to an xterm, and notices when it has stopped parsing, as it does after any throw. */
export class Writer {
  readonly #xterm: Terminal;
  readonly #onStall: () => void;
  /** Set while a snapshot is being parsed. */
  #bookmark: Bookmark | undefined;
  #recoloured = false;
  #blank = true;
  #writing = 0;

  constructor(xterm: Terminal, lifetime: Lifetime, onStall: () => void) {
    this.#xterm = xterm;
    this.#onStall = () => lifetime.ended || onStall();
    const beginReplay = () => Boolean((this.#bookmark = placeBookmark(xterm)));
    const noteColours = () => {
      this.#recoloured = true;
      return false;
    };
    lifetime.own(
      xterm.parser.registerOscHandler(REPLAY_BEGINS, beginReplay),
      ...COLOUR_COMMANDS.map((command) => xterm.parser.registerOscHandler(command, noteColours)),
    );
  }

  /** While true, whatever xterm emits comes from a snapshot and not from the user. */
  get replaying(): boolean {
    return this.#bookmark !== undefined;
  }

  /** Whether a reset would leave nothing of this session in xterm. */
  get leavesNoTrace(): boolean {
    return this.#writing === 0 && !this.#recoloured;
  }

  /** Never settles if xterm stalls. */
  write(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve) => {
      this.#writing += 1;
      const watchdog = setTimeout(this.#onStall, STALL_MS);
      this.#xterm.write(bytes, () => {
        this.#writing -= 1;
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
    const reset = this.#blank ? SHOW_CURSOR : RESET + (this.#recoloured ? RESET_COLOURS : "");
    // After input xterm parses at once, and not in a timer that could miss the next frame.
    if (this.#blank) this.#xterm.input("");
    this.#blank = false;
    this.#recoloured = false;
    const opening = utf8Bytes(`\x18\x1b]${REPLAY_BEGINS};\x07${reset}`);
    await this.write(joinBytes([opening, ...withScrollbarHeld(joinBytes(chunks))]));
    if (this.#bookmark) returnTo(this.#xterm, this.#bookmark);
    this.#bookmark = undefined;
  }
}

/**
 * Under mode 2026 xterm does not move its scrollbar at every line, which saves a third of the time.
 * The last line is left out, so that the scrollbar is right as soon as the snapshot ends.
 */
function withScrollbarHeld(bytes: Uint8Array): Uint8Array[] {
  const last = Math.max(0, bytes.lastIndexOf(LINE_FEED));
  const [hold, release] = [utf8Bytes("\x1b[?2026h"), utf8Bytes("\x1b[?2026l")];
  return [hold, bytes.subarray(0, last), release, bytes.subarray(last)];
}
