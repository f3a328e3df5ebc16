// Real leaks, planted from outside, which the judge must name.
import { execFileSync, spawn } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import type { UpkeepSettings } from "../../ui/src/api/generated.ts";
import type { App } from "../harness/app.ts";
import { Cli } from "../harness/cli.ts";
import { untilGone } from "../harness/processes.ts";
import type { Sandbox } from "../harness/sandbox.ts";
import type { Clock } from "../harness/clock.ts";
import { MIB, type Series } from "./sample.ts";

export interface Plant {
  /** Where it must show. */
  series: Series;
  /** What `leak.c` is compiled with. */
  core?: string;
  host?: string;
  /** Run in the page each day. */
  page?: string;
  upkeep?: Partial<UpkeepSettings>;
}

const FOR_GOOD = 10_000;

export const PLANTS: Record<string, Plant> = {
  descriptors: { series: "descriptors/core", core: "-DDESCRIPTORS" },
  threads: { series: "threads/core", core: "-DTHREADS" },
  watches: { series: "watches/core", core: "-DWATCHES" },
  processes: { series: "processes/others", core: "-DPROCESSES" },
  "core-memory": { series: "memory/core", core: `-DBYTES=${MIB}` },
  "host-memory": { series: "memory/hosts", host: `-DBYTES=${MIB / 4}` },
  "webview-memory": {
    series: "memory/webview",
    page: `(window.leaked ??= []).push(new Uint8Array(${20 * MIB}).fill(1))`,
  },
  rows: { series: "rows/sessions", upkeep: { scrollback_days: FOR_GOOD } },
  disk: { series: "disk/pasted", upkeep: { pasted_days: FOR_GOOD } },
  refs: { series: "refs/berth", upkeep: { turn_days: FOR_GOOD } },
};

function compile(sandbox: Sandbox, clock: Clock, name: string, flags: string[]): string {
  const library = join(sandbox.home, `${name}.so`);
  const source = fileURLToPath(new URL("leak.c", import.meta.url));
  const options = ["-shared", "-fPIC", "-pthread", `-DCLOCK="${clock.file}"`, ...flags];
  execFileSync("cc", [...options, "-o", library, source]);
  return library;
}

/** Replaces the running core by one that leaks, or whose hosts do. */
export async function plantInProcesses(sandbox: Sandbox, clock: Clock, plants: Plant[]) {
  const [inCore = [], inHosts = []] = (["core", "host"] as const).map((where) =>
    plants.flatMap((plant) => plant[where] ?? []),
  );
  const copies = join(sandbox.berthHome, "bin", "current");
  if (inHosts.length > 0) {
    const [wrapper, host] = [join(copies, "berth-pty-host"), join(sandbox.home, "berth-pty-host")];
    const library = compile(sandbox, clock, "host", inHosts);
    renameSync(wrapper, host);
    const script = `#!/bin/sh\nLD_PRELOAD='${library}' exec '${host}' "$@"\n`;
    writeFileSync(wrapper, script, { mode: 0o700 });
  }
  if (inCore.length === 0) return;
  const berth = new Cli(sandbox);
  const { pids } = await berth.status();
  await berth.run("shutdown");
  await untilGone(...pids);
  // A core that Berth starts is not given LD_PRELOAD.
  const env = { ...sandbox.env, LD_PRELOAD: compile(sandbox, clock, "core", inCore) };
  spawn(join(copies, "berth"), ["core"], { env, detached: true, stdio: "ignore" }).unref();
}

export async function plantInPage(app: App, plants: Plant[]): Promise<void> {
  for (const { page } of plants) if (page) await app.driver.executeScript(page);
}
