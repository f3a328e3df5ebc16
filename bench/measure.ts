import { setTimeout as pause } from "node:timers/promises";

export interface Contender<Sample = number> {
  name: string;
  /** Does its own set-up and clean-up, and returns what counts. */
  sample: (round: number) => Promise<Sample>;
}

export interface Summary {
  name: string;
  runs: number;
  median: number;
  lowerQuartile: number;
  upperQuartile: number;
  p90: number;
}

/** One row of a table, whose columns are the summaries' names. */
export interface Figure {
  /** Includes the unit. */
  what: string;
  summaries: Summary[];
}

/** A value and the most that it may be. Missing the `target` fails the run; the `aim` does not. */
export interface Goal {
  what: string;
  value: number;
  /** Such as "ms" or "x tmux". */
  unit?: string;
  target?: number;
  aim?: number;
}

export interface Result {
  figures: Figure[];
  goals: Goal[];
}

/** Compares medians. */
export function ratio(ours: Summary, peer: Summary): Pick<Goal, "value" | "unit"> {
  return { value: ours.median / peer.median, unit: `x ${peer.name}` };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A pause of uneven length, so that what follows keeps step with no timer or cycle. */
export function pauseBetween([least, most]: readonly [
  leastMs: number,
  mostMs: number,
]): Promise<void> {
  return pause(least + Math.random() * (most - least));
}

export async function inSequence<T>(count: number, work: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await work());
  return results;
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
    p90: quantile(0.9),
  };
}

/**
 * The contenders take turns, in an order that rotates, so that a change in load meets them all
 * alike. Round 0 warms the caches and is not counted.
 */
export async function takeTurns<const T extends Contender<unknown>[]>(
  rounds: number,
  contenders: T,
) {
  const entries = contenders.map((contender) => ({ ...contender, samples: [] as unknown[] }));
  for (let round = 0; round <= rounds; round += 1) {
    const first = round % entries.length;
    for (const { sample, samples } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const measured = await sample(round);
      if (round > 0) samples.push(measured);
    }
  }
  const samples = entries.map((entry) => entry.samples);
  return samples as { [Index in keyof T]: Awaited<ReturnType<T[Index]["sample"]>>[] };
}

/** Takes turns, and summarises each contender. A round may give one sample or many. */
export async function compare<const T extends Contender<number | number[]>[]>(
  rounds: number,
  contenders: T,
) {
  const samples: (number | number[])[][] = await takeTurns(rounds, contenders);
  const summaries = contenders.map(({ name }, index) =>
    summarise(name, samples[index]?.flat() ?? []),
  );
  return summaries as { [Index in keyof T]: Summary };
}
