import type { Size, View } from "../../api/generated";
import { serially } from "../../api/serially";
import { joinBytes } from "./bytes";

/** A quarter of what the host lets go unacknowledged. */
const ACKNOWLEDGE_EVERY = 32 * 1024;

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
    this.#waiting.push(item);
    this.#play();
  }

  stop(): void {
    this.#stopped = true;
    this.#waiting.length = 0;
  }

  readonly #play = serially(async () => {
    for (let item; (item = this.#waiting.shift());) {
      await (item instanceof Uint8Array ? this.#takeBytes(item) : this.#takeView(item));
    }
  });

  async #takeBytes(first: Uint8Array): Promise<void> {
    const chunks = [first];
    for (let next; (next = this.#waiting[0]) instanceof Uint8Array; this.#waiting.shift()) {
      chunks.push(next);
    }
    if (this.#arriving) this.#arriving.chunks.push(...chunks);
    else await this.#display.write(joinBytes(chunks));
    for (const chunk of chunks) this.#unacknowledged += chunk.length;
    if (this.#unacknowledged < ACKNOWLEDGE_EVERY) return;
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
