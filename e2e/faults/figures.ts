// What a run has counted and measured.
export class Figures {
  readonly #counts = new Map<string, number>();
  readonly #times = new Map<string, number[]>();

  count(what: string, amount = 1): void {
    this.#counts.set(what, (this.#counts.get(what) ?? 0) + amount);
  }

  time(what: string, ms: number): void {
    this.#times.set(what, [...(this.#times.get(what) ?? []), Math.round(ms)]);
  }

  lines(): string[] {
    const counts = [...this.#counts].map(([what, count]) => `${what}: ${count}`);
    const times = [...this.#times].map(([what, all]) => {
      const sorted = all.toSorted((a, b) => a - b);
      return `${what}: median ${sorted[sorted.length >> 1]} ms, most ${sorted.at(-1)} ms`;
    });
    return [...counts.toSorted(), ...times.toSorted()];
  }
}
