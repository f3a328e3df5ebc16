import { createStore } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { gapIn, type Held, merge, NOTHING_HELD, type Run } from "./held";

export const PAGE_ITEMS = 50;
export const MOST_HELD = 300;

export interface Pace {
  /** How many of the latest items it holds. */
  limit: number;
  /** What it waits for between one change and the next. */
  rest: () => Promise<unknown>;
}

/** However fast the agent writes, and not at all in a hidden window. */
const EVERY_OTHER_FRAME: Pace = {
  limit: 80,
  rest: async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  },
};

interface FeedState {
  /** Undefined until the first reply. */
  held?: Held;
  error?: ApiError;
}

/** Keeps one run of a conversation up to date. A live session may have only one at a time. */
export class Feed {
  readonly session: string;
  readonly state = createStore<FeedState>(() => ({}));
  readonly #pace: Pace;
  #run: Run;
  /** A call cannot be taken back, so the loop that made it is told to ignore the reply. */
  #loop: AbortController | undefined;

  constructor(session: string, pace = EVERY_OTHER_FRAME) {
    this.#pace = pace;
    this.#run = { limit: pace.limit };
    this.session = session;
  }

  /** Also goes on after an error. */
  start(): void {
    this.#loop?.abort();
    const { signal } = (this.#loop = new AbortController());
    this.#keepUp(signal).catch((thrown: unknown) => {
      if (!signal.aborted) this.state.setState({ error: toApiError(thrown) });
    });
  }

  stop(): void {
    this.#loop?.abort();
    this.#loop = undefined;
    if (!this.state.getState().held?.is_live) return;
    // Answered at once, and ends the core's wait. If it fails, that has gone with the connection.
    const ending = { session: this.session, after: Number.MAX_SAFE_INTEGER, limit: 0 };
    call("conversation.follow", ending).catch(() => {});
  }

  holdLatest(): void {
    this.#hold({ limit: this.#pace.limit });
  }

  /** Keeps the items from this one on, however many more arrive. */
  holdFrom(number: number): void {
    this.#hold({ from: Math.max(0, number), limit: MOST_HELD });
  }

  #hold(run: Run): void {
    if (run.from === this.#run.from) return;
    this.#run = run;
    if (this.#loop) this.start();
  }

  async #keepUp(signal: AbortSignal): Promise<void> {
    let held = this.state.getState().held;
    for (;;) {
      held = await this.#withoutGap(held, signal);
      signal.throwIfAborted();
      this.state.setState({ held, error: undefined });
      if (!held.is_live) return;
      await this.#pace.rest();
      signal.throwIfAborted();
      const asking = { session: this.session, after: held.revision, ...this.#run };
      const changes = await call("conversation.follow", asking);
      signal.throwIfAborted();
      held = merge(held, changes, this.#run);
    }
  }

  async #withoutGap(before: Held | undefined, signal: AbortSignal): Promise<Held> {
    const [session, run] = [this.session, this.#run];
    const gap = before && gapIn(before, run);
    // Nothing changes, but what has left the run is let go.
    if (before && !gap) return merge(before, { ...before, items: [] }, run);
    if (before && gap && run.from !== undefined) {
      const page = await call("conversation.read", { session, ...gap });
      // The other items are only as new as they were, so the next follow starts from there.
      const { revision, is_live } = before;
      const filled = merge(before, { ...page, revision, is_live }, run);
      if (!gapIn(filled, run)) return filled;
    }
    signal.throwIfAborted();
    return merge(before ?? NOTHING_HELD, await call("conversation.read", { session, ...run }), run);
  }
}
