import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

import { eventually } from "./waiting.ts";

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function allProcesses(): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0);
}

/** A zombie has ended, but only once its last thread has: until then it holds its files. */
export function isRunning(pid: number): boolean {
  return /^State:\s+[^ZX\s]|^Threads:\s+(?![01]$)\d/m.test(procFile(pid, "status"));
}

export function commandLine(pid: number): string[] {
  return procFile(pid, "cmdline").split("\0").slice(0, -1);
}

/** Finds a sandbox's processes by its unique HOME, since many of them detach from their parents. */
export function processesWithHome(home: string): number[] {
  return allProcesses().filter((pid) =>
    procFile(pid, "environ").split("\0").includes(`HOME=${home}`),
  );
}

export function withDescendants(parent: number): number[] {
  const isChild = (pid: number) => procFile(pid, "status").includes(`\nPPid:\t${parent}\n`);
  return [parent, ...allProcesses().filter(isChild).flatMap(withDescendants)];
}

export async function untilGone(...pids: number[]): Promise<void> {
  await eventually(() => assert.deepEqual(pids.filter(isRunning), [], "these still run"));
}

export function sendKill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (isRunning(pid)) throw error;
  }
}

/** Sends SIGKILL to each in turn, and returns once all have ended. */
export async function kill(...pids: number[]): Promise<void> {
  pids.forEach(sendKill);
  await untilGone(...pids);
}
