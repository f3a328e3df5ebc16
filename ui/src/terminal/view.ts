// A session's terminal, outside React: bytes go from the channel to xterm and touch nothing else.

import { FitAddon } from "@xterm/addon-fit";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError, Size, View } from "../api/generated";
import { serially } from "../api/serially";
import { openTerminal, type TerminalMessage, type TerminalPort } from "../api/terminal";
import { useTerminalTheme } from "../theme/current";
import { showFailure } from "../toasts/show";
import { binaryBytes, inputQueue } from "./input";
import { OutputQueue } from "./output";
import { sameSize } from "./size";
import { createXterm } from "./xterm";

/** Abandons a half-received sequence, resets, and shows the cursor, which a reset does not. */
const RESET = "\x18\x1bc\x1b[?25h";
const HIDE_CURSOR = "\x1b[?25l";

/** Dragging an edge resizes the program once it pauses, since each resize makes it redraw. */
const SETTLE_MS = 40;

const shown = new Set<TerminalView>();

/** For when the core may have missed a resize. */
export function resyncTerminals(): void {
  for (const view of shown) view.resync();
}

export class TerminalView {
  readonly #session: string;
  readonly #onFailure: (error: ApiError) => void;
  readonly #xterm = createXterm();
  readonly #fitAddon = new FitAddon();
  readonly #port: Promise<TerminalPort | undefined>;
  readonly #output = new OutputQueue(this.#xterm, (bytes) => void this.#acknowledge(bytes));
  readonly #stopWatching: () => void;
  #phase: "loading" | "live" | "ended" | "disposed" = "loading";
  /** The size that the host has, or has agreed to take. */
  #hostSize: Size | undefined;

  constructor(session: string, container: HTMLElement, onFailure: (error: ApiError) => void) {
    this.#session = session;
    this.#onFailure = onFailure;
    this.#port = openTerminal(session, (message) => this.#receive(message)).catch(
      (thrown: unknown) => {
        this.#fail(thrown);
        return undefined;
      },
    );
    this.#xterm.loadAddon(this.#fitAddon);
    this.#xterm.open(container);
    this.#forwardInput();
    this.#stopWatching = this.#watch(container);
    shown.add(this);
  }

  focus(): void {
    this.#xterm.focus();
  }

  resync(): void {
    this.#hostSize = undefined;
    this.#fit();
  }

  dispose(): void {
    this.#phase = "disposed";
    shown.delete(this);
    this.#stopWatching();
    this.#output.clear();
    this.#xterm.dispose();
    void this.#port.then((port) => port?.close());
  }

  #forwardInput(): void {
    const encoder = new TextEncoder();
    const send = inputQueue(async (bytes) => (await this.#port)?.input(bytes), showInputRefused);
    this.#xterm.onData((text) => send(encoder.encode(text)));
    this.#xterm.onBinary((text) => send(binaryBytes(text)));
  }

  #watch(container: HTMLElement): () => void {
    let settling: number | undefined;
    const observer = new ResizeObserver(() => {
      clearTimeout(settling);
      settling = setTimeout(this.#fit, SETTLE_MS);
    });
    observer.observe(container);
    // Another viewer may have resized the session while the user was there.
    window.addEventListener("focus", this.#fit);
    const unsubscribe = useTerminalTheme.subscribe((theme) => {
      this.#xterm.options.theme = theme;
    });
    return () => {
      clearTimeout(settling);
      observer.disconnect();
      window.removeEventListener("focus", this.#fit);
      unsubscribe();
    };
  }

  #receive(message: TerminalMessage): void {
    if (this.#phase === "disposed") return;
    if (message instanceof ArrayBuffer) return this.#output.write(new Uint8Array(message));
    switch (message.type) {
      case "view":
        if (message.view.type === "snapshot") this.#output.inject(RESET);
        if (message.view.type === "ended") this.#output.inject(HIDE_CURSOR);
        return this.#output.step(() => this.#apply(message.view));
      case "input_refused":
        return showInputRefused(message.error);
      case "failed":
        return this.#fail(message.error);
    }
  }

  #apply(view: View): void {
    switch (view.type) {
      case "snapshot":
        this.#phase = "loading";
        return this.#takeHostSize(view.size);
      case "resized":
        return this.#takeHostSize(view.size);
      case "live":
      case "ended":
        this.#phase = view.type;
        this.#xterm.options.disableStdin = view.type === "ended";
        return this.#fit();
    }
  }

  #takeHostSize(size: Size): void {
    this.#hostSize = size;
    this.#xterm.resize(size.cols, size.rows);
  }

  /** A live terminal only asks for a size; it changes when the host says that it has. */
  readonly #fit = serially(async () => {
    if (this.#phase === "ended") this.#fitAddon.fit();
    if (this.#phase !== "live") return;
    const size = this.#fitAddon.proposeDimensions();
    if (!size || sameSize(size, this.#hostSize)) return;
    try {
      await call("session.resize", { session: this.#session, size });
      this.#hostSize = size;
    } catch (thrown) {
      // An ended session has no size to change, and a core that returns is told again.
      if (["ended", "not_found", "disconnected"].includes(toApiError(thrown).kind)) return;
      showFailure("Could not resize the terminal", thrown);
    }
  });

  async #acknowledge(bytes: number): Promise<void> {
    await (await this.#port)?.acknowledge(bytes).catch((thrown: unknown) => this.#fail(thrown));
  }

  #fail(thrown: unknown): void {
    if (this.#phase !== "disposed") this.#onFailure(toApiError(thrown));
  }
}

function showInputRefused(thrown: unknown): void {
  showFailure("Your input did not reach the program", thrown);
}
