// What Berth's processes hold, as /proc tells it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

import { pssMiB } from "../../../bench/usage.ts";
import type { Status } from "../../../ui/src/api/generated.ts";
import { commandLine } from "../../harness/processes.ts";
import type { Sandbox } from "../../harness/sandbox.ts";
import { eventually } from "../../harness/waiting.ts";
import { MIB, sum, type Sample, type Series, type Values } from "../sample.ts";
import { pssAmong } from "./memory.ts";

/** Together they outlast an idle thread of the core's, which ends after half a second. */
const CALM_READINGS = 4;
const BETWEEN_READINGS_MS = 200;
/** The core looks at the task on screen ever less often, and by then has had a gap. */
const MOST_WAITS_FOR_POOL = 100;

export interface Cast {
  /** With its supervisor. */
  core: number[];
  hosts: number[];
  /** Each is the client of an agent in Agent view. */
  bridges: number[];
  /** Berth's own, in the session that stays open. */
  agent: number[];
  window: number[];
  webview: number[];
}

function threadsOf(pid: number): string[] {
  return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
}

/** The webview's library starts these on demand, and ends them after 10 s without work. */
const ON_DEMAND = /^(JITWorker|HeapHelper|.?ollector Thread|pool(-.*)?)\n/;
/** And this one, with a descriptor, when a worker first ends. That takes a minute without work. */
const STARTED_ONCE = "s Signal Sender\n";

/** Zombies too. */
function descendantsOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) =>
    readFileSync(`${thread}/children`, "utf8").split(" ").filter(Boolean).map(Number),
  );
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

function watchesOf(pid: number): number {
  const watchers = readdirSync(`/proc/${pid}/fd`).filter(
    (fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === "anon_inode:inotify",
  );
  const lines = watchers.flatMap((fd) =>
    readFileSync(`/proc/${pid}/fdinfo/${fd}`, "utf8").split("\n"),
  );
  return lines.filter((line) => line.startsWith("inotify ")).length;
}

function countAll(cast: Cast, sandbox: Sandbox): Values {
  const values: Values = {};
  for (const [role, pids] of Object.entries(cast) as [string, number[]][]) {
    const threads = pids.flatMap(threadsOf).map((thread) => readFileSync(`${thread}/comm`, "utf8"));
    const descriptors = pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`));
    const late = threads.includes(STARTED_ONCE) ? 1 : 0;
    values[`descriptors/${role}`] = descriptors.length - late;
    values[`threads/${role}`] = threads.filter((name) => !ON_DEMAND.test(name)).length - late;
    values[`watches/${role}`] = sum(pids.map(watchesOf));
    values[`processes/${role}`] = pids.length;
  }
  const berth: number[] = Object.values(cast).flat();
  const all = new Set([...berth, ...berth.flatMap(descendantsOf), ...sandbox.processes()]);
  values["processes/others"] = all.size - berth.length;
  return values;
}

function hasPoolThread({ core }: Cast): boolean {
  const names = core.flatMap(threadsOf).map((thread) => readFileSync(`${thread}/comm`, "utf8"));
  return names.some((name) => name.startsWith("tokio-"));
}

/** A reading with no thread of the core's pool in it. One that never goes is counted. */
async function countWithPoolIdle(cast: Cast, sandbox: Sandbox): Promise<Values> {
  for (let waits = 0; ; waits += 1) {
    // A reading fails if a thread or a descriptor goes meanwhile.
    const { values, isIdle } = await eventually(() => {
      const wasIdle = !hasPoolThread(cast);
      return { values: countAll(cast, sandbox), isIdle: wasIdle && !hasPoolThread(cast) };
    });
    if (isIdle || waits === MOST_WAITS_FOR_POOL) return values;
    await pause(BETWEEN_READINGS_MS);
  }
}

/** The least of each count, once none falls any more. What is leaked is there at every reading. */
async function countAtRest(cast: Cast, sandbox: Sandbox): Promise<Values> {
  const least = await countWithPoolIdle(cast, sandbox);
  for (let calm = 0; calm < CALM_READINGS; calm += 1) {
    const reading = await eventually(() => countAll(cast, sandbox));
    for (const [series, count] of Object.entries(reading) as [Series, number][]) {
      if (count >= (least[series] ?? Infinity)) continue;
      least[series] = count;
      calm = -1;
    }
    await pause(BETWEEN_READINGS_MS);
  }
  return least;
}

export async function castOf({ core_pid, supervisor_pid, pids }: Status, window: number) {
  const core = supervisor_pid ? [core_pid, supervisor_pid] : [core_pid];
  const webview = await eventually(() => descendantsOf(window));
  assert.ok(webview.length > 0, "the webview's processes were not found");
  const hosts = pids.filter((pid) => !core.includes(pid));
  const below = await eventually(() => hosts.flatMap(descendantsOf));
  const running = (command: string) => below.filter((pid) => commandLine(pid)[1] === command);
  const [bridges, agent] = [running("acp"), running("agent")];
  assert.ok(bridges.length > 0, "no bridge was found");
  assert.ok(agent.length > 0, "the built-in agent was not found");
  return { core, hosts, bridges, agent, window: [window], webview };
}

/**
 * `mostOfFiles` has, by role, the most that files have taken so far. That is what counts: a kernel
 * that drops their idle pages would otherwise hide a leak of the same size.
 */
export async function sampleProcesses(
  cast: Cast,
  sandbox: Sandbox,
  mostOfFiles: Map<string, number>,
) {
  const values = await countAtRest(cast, sandbox);
  const aside: Sample["aside"] = {};
  const pss = pssAmong(Object.values(cast).flat());
  for (const [role, pids] of Object.entries(cast) as [string, number[]][]) {
    const bytes = (part: "own" | "files") => sum(pids.map((pid) => pss.get(pid)?.[part] ?? NaN));
    const files = Math.max(bytes("files"), mostOfFiles.get(role) ?? 0);
    mostOfFiles.set(role, files);
    values[`memory/${role}`] = bytes("own") + files;
    aside[`PSS of ${role} that no file backs`] = bytes("own");
    aside[`PSS of ${role}, as the kernel gives it`] = pssMiB(pids) * MIB;
  }
  return { values, aside };
}
