// What processes use, as /proc tells it. A process that has gone is an error, never a zero.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

import { eventually } from "../e2e/harness/waiting.ts";

/** Linux reports times in hundredths of a second, whatever its own tick is. */
const TICK_MS = 10;
const CALM_MS = 300;

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function sumOfField(file: string, field: string): number {
  const matches = [
    ...readFileSync(file, "utf8").matchAll(new RegExp(`^${field}:\\s+(\\d+)`, "gm")),
  ];
  assert.ok(matches.length > 0, `${file} has no ${field}`);
  return sum(matches.map(([, number]) => Number(number)));
}

function statMs(pids: number[], fields: number): number {
  const ticks = (pid: number) => {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fromState = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return sum(fromState.slice(11, 11 + fields).map(Number));
  };
  return sum(pids.map(ticks)) * TICK_MS;
}

/** User and system time, of all threads. */
export function cpuMs(pids: number[]): number {
  return statMs(pids, 2);
}

/** With that of the descendants that have ended and been waited for. */
export function cpuWithChildrenMs(pids: number[]): number {
  return statMs(pids, 4);
}

/** Proportional set size: a page that several processes share is divided among them. */
export function pssMiB(pids: number[]): number {
  return sum(pids.map((pid) => sumOfField(`/proc/${pid}/smaps_rollup`, "Pss"))) / 1024;
}

/** The most that it has had resident. */
export function peakMB(pid: number): number {
  return (sumOfField(`/proc/${pid}/status`, "VmHWM") * 1024) / 1e6;
}

/** Voluntary or not, by the folder of each thread. */
function contextSwitches(pids: number[]): Map<string, number> {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`),
  );
  return new Map(threads.map((at) => [at, sumOfField(`${at}/status`, "\\w+_ctxt_switches")]));
}

export async function contextSwitchesIn(ms: number, pids: number[]): Promise<number> {
  const before = contextSwitches(pids);
  await pause(ms);
  const after = contextSwitches(pids);
  // A thread that ended took its count with it, but must have run to do so.
  const ended = [...before.keys()].filter((thread) => !after.has(thread)).length;
  return ended + sum([...after].map(([thread, count]) => count - (before.get(thread) ?? 0)));
}

/** Waits until these have dealt with what they had buffered. */
export async function untilCalm(pids: number[]): Promise<void> {
  await eventually(async () => {
    const before = cpuMs(pids);
    await pause(CALM_MS);
    assert.ok(cpuMs(pids) - before <= TICK_MS, "the processes are still busy");
  });
}
