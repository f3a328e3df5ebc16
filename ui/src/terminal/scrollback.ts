// A pane opens with the screen alone, so that a switch paints at once, and fetches the rest later.

import type { TerminalView } from "./view";

/** Parsing the scrollback takes a few frames, which nobody who is passing or typing should feel. */
const STAY_MS = 600;

export class Scrollback {
  readonly #view: TerminalView;
  /** How far the user has tried to scroll beyond what is there yet. */
  #owedRows = 0;

  constructor(view: TerminalView) {
    this.#view = view;
    const { xterm, state, container, lifetime } = view;
    const loadAfterPause = lifetime.debounce(STAY_MS, () => void view.loadScrollback());
    const postpone = () => {
      if (!state.getState().whole) loadAfterPause();
    };
    // Each snapshot of the screen alone starts the pause again, so it comes after a flood.
    state.subscribe(postpone);
    const onKey = xterm.onKey(() => {
      this.#owedRows = 0;
      postpone();
    });
    lifetime.own(onKey);
    const options = { capture: true, passive: true, signal: lifetime.signal };
    container.addEventListener("wheel", (event) => this.#onWheel(event), options);
  }

  /** The alternate screen has none. */
  get reachable(): boolean {
    return this.#view.xterm.buffer.active.type === "normal";
  }

  scrollBy(rows: number): void {
    this.#owe(rows);
    this.#view.xterm.scrollLines(rows);
  }

  #onWheel({ deltaY }: WheelEvent): void {
    const { modes, dimensions } = this.#view.xterm;
    if (!this.reachable || modes.mouseTrackingMode !== "none" || !dimensions) return;
    this.#owe(Math.round(deltaY / dimensions.css.cell.height));
  }

  #owe(rows: number): void {
    const { xterm, state } = this.#view;
    if (state.getState().whole) return;
    if (rows > 0) this.#owedRows = 0;
    if (rows >= 0) return;
    const first = this.#owedRows === 0;
    this.#owedRows += Math.min(0, xterm.buffer.active.viewportY + rows);
    if (first) void this.#payWhenLoaded();
  }

  async #payWhenLoaded(): Promise<void> {
    if (await this.#view.loadScrollback()) this.#view.xterm.scrollLines(this.#owedRows);
    this.#owedRows = 0;
  }
}
