import type { TerminalSource } from "../../api/generated";
import { openTerminal, type TerminalMessage, type TerminalPort } from "../../api/terminal";
import { showFailure } from "../../toasts/show";
import { joinBytes } from "./bytes";
import { type Display, OutputQueue } from "./output";

/** One viewer of a session, from `terminal_open` to `terminal_close`. */
export class Connection {
  readonly #port: Promise<TerminalPort | undefined>;
  readonly #output: OutputQueue;
  readonly #typed: Uint8Array[] = [];
  #lastSend = Promise.resolve();
  #onFailure: ((thrown: unknown) => void) | undefined;

  constructor(
    session: string,
    source: TerminalSource,
    display: Display,
    onFailure: (thrown: unknown) => void,
  ) {
    this.#onFailure = onFailure;
    this.#output = new OutputQueue(display, (bytes) => this.#ask((to) => to.acknowledge(bytes)));
    this.#port = openTerminal(session, source, this.#receive).catch(this.#fail);
  }

  /** Keeps keys in order: one send at a time, and what is typed meanwhile goes in the next. */
  send(bytes: Uint8Array): void {
    if (this.#typed.push(bytes) > 1) return;
    this.#lastSend = this.#lastSend
      .then(() => this.#port)
      .then((port) => {
        const typed = joinBytes(this.#typed.splice(0));
        return port?.input(typed);
      })
      .catch(showInputRefused);
  }

  askForScrollback(): void {
    this.#ask((port) => port.askForScrollback());
  }

  /** Output stops at once. What has been typed is still delivered. */
  close(): void {
    this.#onFailure = undefined;
    this.#output.stop();
    void this.#lastSend.then(() => this.#ask((port) => port.close()));
  }

  #ask(request: (port: TerminalPort) => Promise<void>): void {
    this.#port.then((port) => port && request(port)).catch(this.#fail);
  }

  readonly #receive = (message: TerminalMessage): void => {
    if (message instanceof ArrayBuffer) return this.#output.add(new Uint8Array(message));
    switch (message.type) {
      case "view":
        return this.#output.add(message.view);
      case "input_refused":
        return showInputRefused(message.error);
      case "failed":
        return this.#fail(message.error);
    }
  };

  readonly #fail = (thrown: unknown): undefined => {
    this.#onFailure?.(thrown);
  };
}

function showInputRefused(thrown: unknown): void {
  showFailure("Your input did not reach the program", thrown);
}
