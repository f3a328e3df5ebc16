/** The four buckets are disjoint. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface Entry {
  /** Counts from 1, and gives the reply its ids. */
  number: number;
  model: string;
  purpose: "turn" | "side";
  usage: Usage;
}

/** Differs for every call and bucket, so that one counted twice or in the wrong place shows. */
function usageOfCall(number: number): Usage {
  return {
    input: 100 + 7 * number,
    cacheRead: 2000 + 131 * number,
    cacheWrite: 300 + 11 * number,
    output: 60 + 3 * number,
  };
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

  record(model: string, purpose: Entry["purpose"]): Entry {
    const number = this.entries.length + 1;
    const entry = { number, model, purpose, usage: usageOfCall(number) };
    this.entries.push(entry);
    return entry;
  }

  byModel(): Record<string, Usage> {
    const models = new Set(this.entries.map(({ model }) => model));
    const totalOf = (name: string) => total(this.entries.filter(({ model }) => model === name));
    return Object.fromEntries([...models].map((model) => [model, totalOf(model)]));
  }
}
