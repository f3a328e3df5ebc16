// Output such as compilers and test runners write: coloured, partly not ASCII, and sometimes wrapped.

const WORDS =
  "account basket catalog coupon invoice ledger order payment price refund shipping stock".split(
    " ",
  );
const DISTINCT_LINES = 20_000;

/** Enough to fill the scrollback, and the screen below it. */
export const FULL_HISTORY_LINES = 10_040;

/** Gives the same numbers in every run. */
export function seededRandom(): (below: number) => number {
  let state = 1;
  return (below) => (state = (state * 48_271) % 2_147_483_647) % below;
}

function styled(style: string, text: string | number): string {
  return `\x1b[${style}m${text}\x1b[0m`;
}

export function logOfLines(count: number): string {
  const random = seededRandom();
  const words = (length: number, separator: string) =>
    Array.from({ length }, () => WORDS[random(WORDS.length)]).join(separator);
  const id = () => random(2 ** 30).toString(16);
  const line = () => {
    const percentile = random(100);
    if (percentile < 25)
      return `${styled("1;32", "    Building")} ${words(2, "-")} 1.${random(30)}.${random(9)} from packages/${words(3, "/")}`;
    if (percentile < 50) return `case ${words(2, ".")}.${words(4, "_")}: ${styled("32", "passed")}`;
    if (percentile < 70)
      return `${styled("2", `+${random(99_999)}ms`)} ${styled("38;5;75", "debug")} ${words(6, " ")} ${styled("3", "trace")}=${id()}${id()}`;
    if (percentile < 83)
      return `  ${styled("32", "✔")} spec/${words(3, "/")}.spec.js ${styled("38;2;214;160;90", `${random(2000)} ms`)}`;
    if (percentile < 98)
      return `${styled("1;33", "note")} ${styled("4", `${words(2, "/")}.c:${random(700)}`)}: ${styled("1", words(2, "_"))} is never read`;
    return `ld ${words(22, ".o ")}.o`;
  };
  return Array.from({ length: count }, () => `${line()}\n`).join("");
}

/** Ends with a whole line, so it is up to one line shorter. */
export function logOfMegabytes(megabytes: number): string {
  const log = Buffer.alloc(megabytes * 1e6, logOfLines(DISTINCT_LINES));
  return log.toString("utf8", 0, log.lastIndexOf("\n") + 1);
}
