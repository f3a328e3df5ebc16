import { renameSync } from "node:fs";

import type { Sandbox } from "./sandbox.ts";

export const DAY_MS = 86_400_000;

/** The wall clock of a core that this sandbox starts from now on, and of its hosts. */
export class Clock {
  readonly file: string;
  #aheadMs = 0;

  constructor(private readonly sandbox: Sandbox) {
    this.file = sandbox.write("clock", "0");
    sandbox.env.BERTH_CLOCK = this.file;
  }

  now(): number {
    return Date.now() + this.#aheadMs;
  }

  advance(ms: number): void {
    this.#aheadMs += ms;
    renameSync(this.sandbox.write("clock.next", String(this.#aheadMs)), this.file);
  }
}
