/** Owns listeners, timers and subscriptions, and ends them together, the newest first. */
export class Lifetime {
  readonly #controller = new AbortController();
  readonly #cleanups: (() => void)[] = [];

  /** For `addEventListener`. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get ended(): boolean {
    return this.signal.aborted;
  }

  defer(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  own(...disposables: { dispose(): void }[]): void {
    for (const disposable of disposables) this.defer(() => disposable.dispose());
  }

  /** Makes a function that runs `work` once it has not been called for `ms`. */
  debounce(ms: number, work: () => void): () => void {
    let timer: number | undefined;
    this.defer(() => clearTimeout(timer));
    return () => {
      clearTimeout(timer);
      if (!this.ended) timer = setTimeout(work, ms);
    };
  }

  end(): void {
    this.#controller.abort();
    for (const cleanup of this.#cleanups.splice(0).reverse()) cleanup();
  }
}
