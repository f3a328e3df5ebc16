import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";

import { fail } from "../../scripts/lib/failure.ts";

const USAGE = `npm run faults -- [--seed N] [--kills N] [--each] [--only PATTERN]

  --seed N        Repeats a run's choices. By default it is random
  --kills N       How many, with two other faults after every twelfth. By default 500
  --each          Every kind of fault once, in place of that
  --only PATTERN  Leaves out the faults whose name does not match`;

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Error(`"${text}" is not a whole number of up to 9 digits`);
  return Number(text);
}

export function readOptions() {
  try {
    const text = { type: "string" } as const;
    const options = { seed: text, kills: text, only: text, each: { type: "boolean" } } as const;
    const { seed, kills = "500", only = "", each = false } = parseArgs({ options }).values;
    return {
      seed: seed === undefined ? randomInt(1e9) : wholeNumber(seed),
      kills: wholeNumber(kills),
      only: new RegExp(only),
      each,
    };
  } catch (error) {
    return fail(`${error instanceof Error ? error.message : String(error)}\n\n${USAGE}`, 2);
  }
}
