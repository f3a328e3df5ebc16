/** The four buckets are disjoint, and reasoning is part of `output`. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export interface Entry {
  /** Counts from 1, and gives the reply its ids. */
  number: number;
  model: string;
  purpose: "turn" | "side";
  /** As far as it has been reported. */
  usage: Usage;
  /** False while its stream is held, and for good if that is cut or abandoned. */
  isFinished: boolean;
}

/** Differs for every call and bucket, so that one counted twice or in the wrong place shows. */
export function usageOfCall(number: number): Usage {
  return {
    input: 100 + 7 * number,
    cacheRead: 2000 + 131 * number,
    cacheWrite: 300 + 11 * number,
    output: 60 + 3 * number,
  };
}

/** The part of the output that is reasoning. */
export function reasoningIn({ output }: Usage): number {
  return Math.floor(output / 3);
}

export function total(entries: readonly Entry[]): Usage {
  const sum = (bucket: keyof Usage) => entries.reduce((n, { usage }) => n + usage[bucket], 0);
  return {
    input: sum("input"),
    cacheRead: sum("cacheRead"),
    cacheWrite: sum("cacheWrite"),
    output: sum("output"),
  };
}

/** The tokens that the server has told its clients about. */
export class Ledger {
  readonly entries: Entry[] = [];

  open(model: string, purpose: Entry["purpose"]): Entry {
    const number = this.entries.length + 1;
    const entry = { number, model, purpose, usage: NO_USAGE, isFinished: false };
    this.entries.push(entry);
    return entry;
  }

  /** Sums all calls, or those that `counts` picks, such as the ones that an agent records. */
  byModel(counts: (entry: Entry) => boolean = () => true): Record<string, Usage> {
    const entries = this.entries.filter(counts);
    const models = new Set(entries.map(({ model }) => model));
    const totalOf = (name: string) => total(entries.filter(({ model }) => model === name));
    return Object.fromEntries([...models].map((model) => [model, totalOf(model)]));
  }
}
