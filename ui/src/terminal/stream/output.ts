import type { Size, View } from "../../api/generated";
import { serially } from "../../api/serially";
import { joinBytes, LINE_FEED } from "./bytes";

/**
 * This much is parsed at a time and then acknowledged. It is little, so that in a flood a key is
 * handled soon, and the host has room to send the snapshot that makes the rest needless.
 */
const SLICE = 16 * 1024;
/** Scrolling is what takes xterm longest, and `yes` fits thousands of lines in a slice. */
const SLICE_LINES = 256;

export interface Snapshot {
  size: Size;
  scrollback: boolean;
  chunks: Uint8Array[];
}

/** What output is played on. Nothing is called until the last promise has settled. */
export interface Display {
  write(bytes: Uint8Array): Promise<void>;
  replace(snapshot: Snapshot): Promise<void>;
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
    const bytes = this.#arriving ? first : this.#sliceFrom(first);
    if (this.#arriving) this.#arriving.chunks.push(bytes);
    else await this.#display.write(bytes);
    this.#count(bytes.length);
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
    const end = endOfSlice(joined);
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

function endOfSlice(bytes: Uint8Array): number {
  const most = bytes.subarray(0, SLICE);
  let end = 0;
  for (let lines = 0; lines < SLICE_LINES; lines += 1) {
    end = most.indexOf(LINE_FEED, end) + 1;
    if (end === 0) return most.length;
  }
  return end;
}
