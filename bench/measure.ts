export interface Contender {
  name: string;
  /** Does its own set-up and clean-up, and returns the milliseconds that count. */
  sample: (round: number) => Promise<number>;
}

export interface Summary {
  name: string;
  runs: number;
  median: number;
  lowerQuartile: number;
  upperQuartile: number;
  min: number;
  max: number;
}

/** A figure beside its limit. Missing a `target` fails the run; missing an `aim` does not. */
export interface Goal {
  kind: "target" | "aim";
  what: string;
  ms: number;
  limitMs: number;
}

export interface Result {
  title: string;
  summaries: Summary[];
  goals: Goal[];
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function summarise(name: string, samples: number[]): Summary {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (index: number) => sorted[index] ?? NaN;
  const quantile = (share: number) => {
    const position = share * (sorted.length - 1);
    const below = at(Math.floor(position));
    return below + (at(Math.ceil(position)) - below) * (position % 1);
  };
  return {
    name,
    runs: sorted.length,
    median: quantile(0.5),
    lowerQuartile: quantile(0.25),
    upperQuartile: quantile(0.75),
    min: quantile(0),
    max: quantile(1),
  };
}

/**
 * The contenders take turns, in an order that rotates, so that a change in load meets them all
 * alike. Round 0 warms the caches and is not counted.
 */
export async function compare<const T extends Contender[]>(rounds: number, contenders: T) {
  const entries = contenders.map((contender) => ({ ...contender, samples: [] as number[] }));
  for (let round = 0; round <= rounds; round += 1) {
    const first = round % entries.length;
    for (const { sample, samples } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const ms = await sample(round);
      if (round > 0) samples.push(ms);
    }
  }
  const summaries = entries.map(({ name, samples }) => summarise(name, samples));
  return summaries as { [Index in keyof T]: Summary };
}
