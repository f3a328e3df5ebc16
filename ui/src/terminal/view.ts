// A session's picture, outside React: bytes go from the channel to xterm and touch nothing else.

import type { Terminal } from "@xterm/xterm";
import { createStore } from "zustand";
import { toApiError } from "../api/errors";
import type { ApiError, Size } from "../api/generated";
import { Lifetime } from "./lifetime";
import { leaseXterm } from "./spares";
import { isScrolledBack } from "./stream/bookmark";
import { utf8Bytes } from "./stream/bytes";
import { Connection } from "./stream/connection";
import type { Display, Snapshot } from "./stream/output";
import { Writer } from "./stream/writer";
import type { Purpose } from "./xterm";

const HIDE_CURSOR = utf8Bytes("\x1b[?25l");

/** A grid may hold dozens of previews, so each draws a few times a second at most. */
const PREVIEW_PACE_MS = 150;

export interface ViewState {
  /** While `loading`, the program's modes are not known. Nothing follows `closed`. */
  phase: "loading" | "live" | "ended" | "closed";
  /** Whether xterm holds the scrollback. */
  whole: boolean;
  /** The size that the host last stated. */
  hostSize?: Size;
}

export interface ViewOptions {
  session: string;
  purpose: Purpose;
  container: HTMLElement;
  onFailure: (error: ApiError) => void;
  /** xterm has stopped parsing, and only a new view can go on. */
  onStall: () => void;
}

export class TerminalView implements Display {
  readonly session: string;
  readonly purpose: Purpose;
  readonly container: HTMLElement;
  readonly xterm: Terminal;
  readonly lifetime = new Lifetime();
  readonly state = createStore<ViewState>(() => ({ phase: "loading", whole: false }));
  /** A snapshot waits for this, so that it does not take a selection from under the pointer. */
  handsOff: Promise<void> | undefined;
  readonly #onFailure: (error: ApiError) => void;
  readonly #writer: Writer;
  #connection: Connection | undefined;
  #askedForScrollback = false;
  /** The picture was kept for someone reading its scrollback, and output is being passed over. */
  #behind = false;

  constructor({ session, purpose, container, onFailure, onStall }: ViewOptions) {
    this.session = session;
    this.purpose = purpose;
    this.container = container;
    this.#onFailure = onFailure;
    // First, so that the host answers while xterm is being built.
    if (!document.hidden) this.#connect();
    const lease = leaseXterm(purpose, container);
    this.lifetime.defer(() => lease.giveBack(this.#writer.leavesNoTrace));
    this.xterm = lease.xterm;
    this.#writer = new Writer(this.xterm, this.lifetime, onStall);
    this.lifetime.own(this.xterm.onScroll(() => this.#catchUpAtBottom()));
    const { signal } = this.lifetime;
    document.addEventListener("visibilitychange", () => this.#followVisibility(), { signal });
    this.lifetime.defer(() => this.#disconnect());
  }

  get replaying(): boolean {
    return this.#writer.replaying;
  }

  send(bytes: Uint8Array): void {
    this.#connection?.send(bytes);
  }

  /** Resolves with true once xterm holds the scrollback, or with false if it never will. */
  loadScrollback(): Promise<boolean> {
    return new Promise((resolve) => {
      const check = ({ phase, whole }: ViewState) => {
        if (phase === "live" && !whole) this.#askForScrollback();
        if (phase === "loading" || !(whole || phase === "closed")) return;
        unsubscribe();
        resolve(phase !== "closed");
      };
      const unsubscribe = this.state.subscribe(check);
      check(this.state.getState());
    });
  }

  dispose(): void {
    this.state.setState({ phase: "closed" });
    this.lifetime.end();
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (this.#behind) return;
    await this.#writer.write(bytes);
    await this.#pace();
  }

  async replace(snapshot: Snapshot): Promise<void> {
    if (this.handsOff) await this.handsOff;
    if (this.lifetime.ended) return;
    this.#behind = !snapshot.scrollback && isScrolledBack(this.xterm);
    if (this.#behind) return this.#askForScrollback();
    await this.#writer.replay(snapshot);
    if (this.lifetime.ended) return;
    this.state.setState({ whole: snapshot.scrollback, hostSize: snapshot.size });
  }

  fallBehind(): void {
    if (isScrolledBack(this.xterm)) return;
    this.#askedForScrollback = false;
    this.#connection?.skipAhead();
  }

  resize(size: Size): void {
    this.xterm.resize(size.cols, size.rows);
    this.state.setState({ hostSize: size });
  }

  async reach(phase: "live" | "ended"): Promise<void> {
    if (phase === "ended") return this.#end();
    // It is about to end, and must not meanwhile size a session that still runs.
    if (this.purpose === "transcript") return;
    this.state.setState({ phase });
    // The new picture is drawn before later output can hold rendering with mode 2026.
    await new Promise(requestAnimationFrame);
    await this.#pace();
  }

  async #end(): Promise<void> {
    this.#disconnect();
    this.xterm.options.disableStdin = true;
    await this.#writer.write(HIDE_CURSOR);
    if (this.lifetime.ended) return;
    // A host sends the scrollback before it ends, whether asked or not.
    this.state.setState({ phase: "ended", whole: true });
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  #connect(): void {
    this.#disconnect();
    this.#askedForScrollback = false;
    const source = this.purpose === "transcript" ? "transcript" : "live";
    this.#connection = new Connection(this.session, source, this, (thrown) =>
      this.#onFailure(toApiError(thrown)),
    );
  }

  #askForScrollback(): void {
    if (this.#askedForScrollback) return;
    this.#askedForScrollback = true;
    this.#connection?.askForScrollback();
  }

  #catchUpAtBottom(): void {
    if (this.#behind && !isScrolledBack(this.xterm)) this.#connection?.askForScrollback();
  }

  /** A minimised window has no stream. */
  #followVisibility(): void {
    if (this.state.getState().phase === "ended") return;
    if (!document.hidden) return this.#connect();
    this.#disconnect();
    this.state.setState({ phase: "loading" });
  }

  async #pace(): Promise<void> {
    if (this.purpose === "preview") await new Promise((go) => setTimeout(go, PREVIEW_PACE_MS));
  }
}
