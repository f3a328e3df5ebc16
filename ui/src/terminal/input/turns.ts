/** Beyond this, whatever is being waited for is given up, so that the queue has a bound. */
const MOST_WAITING = 1000;

/**
 * Keeps input in the order that the user gave it while some of it must wait: for the program's
 * modes, or for the clipboard.
 */
export class Turns {
  readonly #waiting: { run?: () => void }[] = [];
  #advancing = false;

  get blocked(): boolean {
    return this.#waiting.length > 0 && !this.#advancing;
  }

  take(run: () => void): void {
    if (!this.blocked) return run();
    if (this.#waiting.push({ run }) > MOST_WAITING) this.stopWaiting();
  }

  /** Holds back all later input until the result is called, with what to do in this turn. */
  reserve(): (run?: () => void) => void {
    const turn: { run?: () => void } = {};
    this.#waiting.push(turn);
    return (run = () => {}) => {
      turn.run = run;
      this.#advance();
    };
  }

  stopWaiting(): void {
    for (const turn of this.#waiting) turn.run ??= () => {};
    this.#advance();
  }

  #advance(): void {
    this.#advancing = true;
    try {
      while (this.#waiting[0]?.run) this.#waiting.shift()?.run?.();
    } finally {
      this.#advancing = false;
    }
  }
}
