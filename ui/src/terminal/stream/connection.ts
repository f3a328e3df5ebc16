import { toApiError } from "../../api/errors";
import type { TerminalSource } from "../../api/generated";
import { openTerminal, type TerminalMessage, type TerminalPort } from "../../api/terminal";
import { describeError } from "../../design/wording";
import { showFailure, showToast } from "../../toasts/show";
import { joinBytes } from "./bytes";
import { type Display, OutputQueue } from "./output";

interface Viewer {
  port: Promise<TerminalPort | undefined>;
  output: OutputQueue;
}

/** A terminal's link to its session's host. */
export class Connection {
  readonly #open: () => Viewer;
  /** Input stays with it, since keys sent through different viewers could overtake each other. */
  readonly #first: Viewer;
  #current: Viewer;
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
    this.#open = () => {
      const acknowledge = (bytes: number) => this.#ask(viewer, (port) => port.acknowledge(bytes));
      const output = new OutputQueue(display, acknowledge);
      const port = openTerminal(session, source, (message) => this.#receive(output, message));
      const viewer: Viewer = { output, port: port.catch(this.#fail) };
      return viewer;
    };
    this.#first = this.#current = this.#open();
  }

  /** Keeps keys in order: one send at a time, and what is typed meanwhile goes in the next. */
  send(bytes: Uint8Array): void {
    if (this.#typed.push(bytes) > 1) return;
    this.#lastSend = this.#lastSend
      .then(() => this.#first.port)
      .then((port) => {
        const typed = joinBytes(this.#typed.splice(0));
        return port?.input(typed);
      })
      .catch(showInputRefused);
  }

  askForScrollback(): void {
    this.#ask(this.#current, (port) => port.askForScrollback());
  }

  /** Gives up the output that is on its way. A new viewer starts with a snapshot of the screen. */
  skipAhead(): void {
    this.#stopOutput();
    this.#current = this.#open();
  }

  /** Output stops at once. What has been typed is still delivered. */
  close(): void {
    this.#onFailure = undefined;
    this.#stopOutput();
    void this.#lastSend.then(() => this.#ask(this.#first, (port) => port.close()));
  }

  #stopOutput(): void {
    this.#current.output.stop();
    if (this.#current !== this.#first) this.#ask(this.#current, (port) => port.close());
  }

  #ask({ port }: Viewer, request: (port: TerminalPort) => Promise<void>): void {
    port.then((opened) => opened && request(opened)).catch(this.#fail);
  }

  #receive(output: OutputQueue, message: TerminalMessage): void {
    if (message instanceof ArrayBuffer) return output.add(new Uint8Array(message));
    switch (message.type) {
      case "view":
        return output.add(message.view);
      case "input_refused":
        return showInputRefused(message.error);
      case "failed":
        return this.#fail(message.error);
    }
  }

  readonly #fail = (thrown: unknown): undefined => {
    this.#onFailure?.(thrown);
  };
}

function showInputRefused(thrown: unknown): void {
  const title = "Your input did not reach the program";
  const error = toApiError(thrown);
  // The banner over the terminal lasts as long as the cause, so this need not.
  if (error.kind === "unreachable") showToast({ id: title, title, lines: describeError(error) });
  else showFailure(title, error);
}
