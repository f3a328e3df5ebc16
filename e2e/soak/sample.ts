export const KINDS = [
  "memory",
  "descriptors",
  "threads",
  "watches",
  "processes",
  "timers",
  "rows",
  "disk",
  "files",
  "refs",
] as const;

export type Kind = (typeof KINDS)[number];

/** A kind and whose it is, such as `threads/core` or `rows/sessions`. Sizes are in bytes. */
export type Series = `${Kind}/${string}`;

/** A series that is left out is 0. */
export type Values = Record<Series, number>;

/** What Berth uses at the end of a day. */
export interface Sample {
  /** From 1. */
  day: number;
  done: Totals;
  values: Values;
  /** Reported, and not judged. */
  aside: Record<string, number>;
}

export interface Totals {
  sessions: number;
  tasks: number;
  turns: number;
}

export const MIB = 2 ** 20;

export function kindOf(series: Series): Kind {
  return series.slice(0, series.indexOf("/")) as Kind;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function totalOf({ values }: Pick<Sample, "values">, kind: Kind): number {
  return sum(Object.entries(values).map(([name, n]) => (name.startsWith(`${kind}/`) ? n : 0)));
}
