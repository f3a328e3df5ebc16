/** A quarter of what the sender lets go unacknowledged, so that it never has to wait. */
const ACKNOWLEDGE_EVERY = 128 * 1024;

interface Screen {
  write(bytes: Uint8Array, onParsed: () => void): void;
}

type Entry = { bytes: Uint8Array; counted: boolean } | (() => void);

/**
 * Feeds a terminal, runs steps such as a resize at their exact place between the bytes, and
 * reports what has been parsed. xterm's `resize` first parses everything it has been given, so
 * bytes that follow a step wait here. The sender's flow control bounds the queue.
 */
export class OutputQueue {
  readonly #screen: Screen;
  readonly #acknowledge: (bytes: number) => void;
  readonly #waiting: Entry[] = [];
  #writing = 0;
  #unacknowledged = 0;

  constructor(screen: Screen, acknowledge: (bytes: number) => void) {
    this.#screen = screen;
    this.#acknowledge = acknowledge;
  }

  write(bytes: Uint8Array): void {
    this.#add({ bytes, counted: true });
  }

  /** Writes a sequence of the window's own, which the sender does not count. */
  inject(sequence: string): void {
    this.#add({ bytes: new TextEncoder().encode(sequence), counted: false });
  }

  step(run: () => void): void {
    this.#add(run);
  }

  clear(): void {
    this.#waiting.length = 0;
  }

  #add(entry: Entry): void {
    this.#waiting.push(entry);
    this.#advance();
  }

  #advance(): void {
    for (let entry = this.#waiting[0]; entry; entry = this.#waiting[0]) {
      if (typeof entry === "function" && this.#writing > 0) return;
      this.#waiting.shift();
      if (typeof entry === "function") entry();
      else this.#send(entry.bytes, entry.counted ? entry.bytes.length : 0);
    }
  }

  #send(bytes: Uint8Array, count: number): void {
    this.#writing += 1;
    // Deferred, because xterm calls back from inside its write loop, which a step must not enter.
    this.#screen.write(bytes, () => queueMicrotask(() => this.#parsed(count)));
  }

  #parsed(count: number): void {
    this.#writing -= 1;
    this.#unacknowledged += count;
    if (this.#unacknowledged >= ACKNOWLEDGE_EVERY) {
      this.#acknowledge(this.#unacknowledged);
      this.#unacknowledged = 0;
    }
    this.#advance();
  }
}
