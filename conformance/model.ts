// The host's terminal model, as a process.
import { execFileSync } from "node:child_process";

import { ROOT } from "../scripts/lib/folders.ts";

export interface Size {
  cols: number;
  rows: number;
}

export type Step = { resize: Size } | { feed: number[] } | { snapshot: { scrollback: boolean } };

const DRIVER = ["run", "--quiet", "--locked", "--example", "drive"];

/** Plays each list of steps to a new model, and returns what a viewer is sent for each step. */
export function play(runs: Step[][]): string[][] {
  const input = runs.map((steps) => JSON.stringify(steps)).join("\n");
  const output = execFileSync("cargo", DRIVER, { cwd: ROOT, input, maxBuffer: 500e6 });
  const lines = output.toString().trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line) as string[]);
}

/** Cuts anywhere, also within a character or a sequence. */
export function inPieces(output: Uint8Array, length: () => number): Step[] {
  const steps: Step[] = [];
  for (let start = 0; start < output.length;) {
    const end = start + length();
    steps.push({ feed: [...output.subarray(start, end)] });
    start = end;
  }
  return steps;
}
