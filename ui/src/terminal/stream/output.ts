import type { Size, View } from "../../api/generated";
import { serially } from "../../api/serially";
import { joinBytes, LINE_FEED } from "./bytes";

/**
 * This much is parsed at a time and then acknowledged. It is little, so that in a flood a key is
 * handled soon, and the host has room to send the snapshot that makes the rest needless.
 */
const SLICE = 16 * 1024;
/** Scrolling is what takes xterm longest, and `yes` fits thousands of lines in a slice. */
const SLICE_LINES = 1000;
/** With more lines than this waiting, a snapshot shows the present sooner than parsing would. */
const FAR_BEHIND_LINES = 4000;

export interface Snapshot {
  size: Size;
  scrollback: boolean;
  chunks: Uint8Array[];
}

/** What output is played on. Nothing is called until the last promise has settled. */
export interface Display {
  write(bytes: Uint8Array): Promise<void>;
  replace(snapshot: Snapshot): Promise<void>;
  /** A chance to stop this queue and start again from a snapshot. */
  fallBehind(): void;
  resize(size: Size): void;
  reach(phase: "live" | "ended"): Promise<void>;
}

/**
 * Plays a host's bytes and messages in order, each snapshot as a whole, and acknowledges what it
 * has taken. The host's flow control bounds the queue.
 */
export class OutputQueue {
  readonly #display: Display;
  readonly #acknowledge: (bytes: number) => void;
  readonly #waiting: (Uint8Array | View)[] = [];
  #arriving: Snapshot | undefined;
  #unacknowledged = 0;
  #stopped = false;

  constructor(display: Display, acknowledge: (bytes: number) => void) {
    this.#display = display;
    this.#acknowledge = acknowledge;
  }

  add(item: Uint8Array | View): void {
    if (this.#stopped) return;
    if (!(item instanceof Uint8Array) && item.type === "snapshot") this.#dropWaiting();
    this.#waiting.push(item);
    this.#play();
  }

  stop(): void {
    this.#stopped = true;
    this.#waiting.length = 0;
  }

  #dropWaiting(): void {
    for (const item of this.#waiting.splice(0)) {
      if (item instanceof Uint8Array) this.#count(item.length);
    }
  }

  readonly #play = serially(async () => {
    for (let item; (item = this.#waiting.shift());) {
      await (item instanceof Uint8Array ? this.#takeBytes(item) : this.#takeView(item));
    }
  });

  async #takeBytes(first: Uint8Array): Promise<void> {
    if (this.#arriving) {
      this.#arriving.chunks.push(first);
      return this.#count(first.length);
    }
    if (this.#isFarBehind(first)) this.#display.fallBehind();
    if (this.#stopped) return;
    const slice = this.#sliceFrom(first);
    await this.#display.write(slice);
    this.#count(slice.length);
  }

  #isFarBehind(first: Uint8Array): boolean {
    let lines = 0;
    for (const item of [first, ...this.#waiting]) {
      if (item instanceof Uint8Array) lines += scanLines(item, FAR_BEHIND_LINES).lines;
    }
    return lines >= FAR_BEHIND_LINES;
  }

  /** Joins short messages, and cuts a long one. */
  #sliceFrom(first: Uint8Array): Uint8Array {
    const chunks = [first];
    let length = first.length;
    for (let next; length < SLICE && (next = this.#waiting[0]) instanceof Uint8Array;) {
      this.#waiting.shift();
      chunks.push(next);
      length += next.length;
    }
    const joined = joinBytes(chunks);
    const { end } = scanLines(joined.subarray(0, SLICE), SLICE_LINES);
    if (end < length) this.#waiting.unshift(joined.subarray(end));
    return joined.subarray(0, end);
  }

  #count(bytes: number): void {
    this.#unacknowledged += bytes;
    if (this.#unacknowledged < SLICE) return;
    this.#acknowledge(this.#unacknowledged);
    this.#unacknowledged = 0;
  }

  async #takeView(view: View): Promise<void> {
    switch (view.type) {
      case "snapshot":
        this.#arriving = { size: view.size, scrollback: view.scrollback, chunks: [] };
        return;
      case "resized":
        return this.#display.resize(view.size);
      case "live":
      case "ended": {
        const snapshot = this.#arriving;
        this.#arriving = undefined;
        if (snapshot) await this.#display.replace(snapshot);
        if (!this.#stopped) await this.#display.reach(view.type);
      }
    }
  }
}

/** Counts line feeds up to `most`, and says where it stopped. */
function scanLines(bytes: Uint8Array, most: number): { lines: number; end: number } {
  let end = 0;
  for (let lines = 0; lines < most; lines += 1) {
    end = bytes.indexOf(LINE_FEED, end) + 1;
    if (end === 0) return { lines, end: bytes.length };
  }
  return { lines: most, end };
}
