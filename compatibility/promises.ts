// What today's binaries owe to a recorded release.
import assert from "node:assert/strict";

import { Cli } from "../e2e/harness/cli.ts";
import { Comparison } from "./comparing/differences.ts";
import { unpack } from "./playing/archive.ts";
import { readCommands } from "./playing/help.ts";
import { OldClient } from "./playing/old-client.ts";
import { OldCore } from "./playing/old-core.ts";
import { OldHost } from "./playing/old-host.ts";
import { Stage } from "./playing/stage.ts";
import { play } from "./playing/steps.ts";
import { countRows, readSchema } from "./playing/tables.ts";
import { byHost } from "./playing/traffic.ts";
import { geometryFields, layoutModule } from "./playing/window.ts";
import type { Release } from "./release.ts";

const exactly = new Comparison("stored");

export async function api(release: Release, stage: Stage): Promise<void> {
  await play(stage, release.read("api.jsonl"));
}

export async function commandOutput(release: Release, stage: Stage): Promise<void> {
  await play(stage, release.read("cli.jsonl"));
}

export async function commands(release: Release, { sandbox }: Stage): Promise<void> {
  exactly.assertContains("help", release.read("commands.json"), await readCommands(sandbox));
}

/** In a new database, since an old one keeps whatever no migration takes away. */
export async function columns(release: Release, { sandbox }: Stage): Promise<void> {
  await new Cli(sandbox).status();
  exactly.assertContains("schema", release.read("state/schema.json"), await readSchema(sandbox));
}

export async function state(release: Release, stage: Stage): Promise<void> {
  unpack(stage, release.read("state/home.tar.gz"));
  const stored = await countRows(stage.sandbox);
  const steps = release.read("state/open.jsonl");
  const looking = steps.findLastIndex(({ strictness }) => strictness === "stored") + 1;
  await play(stage, steps.slice(0, looking));
  const kept = await countRows(stage.sandbox);
  for (const [table, rows] of Object.entries(stored)) {
    assert.ok((kept[table] ?? 0) >= rows, `${table} had ${rows} rows, and has ${kept[table]}`);
  }
  await play(stage, steps, looking);
}

export async function backup(release: Release, stage: Stage): Promise<void> {
  unpack(stage, release.read("state/home.tar.gz"));
  await play(stage, release.read("state/from-backup.jsonl"));
}

export async function window(release: Release): Promise<void> {
  const { layout, geometry } = release.read("state/window.json");
  exactly.assertContains("layout", layout, (await layoutModule()).parseLayout(layout));
  exactly.assertContains("geometry", geometry, geometryFields());
}

export async function oldClients(release: Release, stage: Stage): Promise<void> {
  await play(stage, release.read("hosts/launch.jsonl"));
  for (const [session, passages] of byHost(release.read("hosts/frames.jsonl"))) {
    await new OldClient(stage, session, passages).play();
  }
}

export async function oldHosts(release: Release, stage: Stage): Promise<void> {
  unpack(stage, release.read("hosts/home.tar.gz"));
  const hosts = byHost(release.read("hosts/frames.jsonl")).map(
    ([session, passages]) => new OldHost(stage, session, passages),
  );
  for (const host of hosts) await host.start();
  await play(stage, release.read("hosts/visit.jsonl")).catch((cause: unknown) => {
    const refused = [...new Set(hosts.flatMap((host) => host.refused))];
    throw new Error(`The visit failed. The old hosts refused: [${refused.join()}]`, { cause });
  });
  for (const host of hosts) assert.deepEqual(host.unheard, [], "a host was never sent these");
}

export async function oldCore(release: Release, stage: Stage): Promise<void> {
  const core = new OldCore(stage, release.read("succession.json"));
  await core.start();
  assert.equal((await new Cli(stage.sandbox).status()).supervisor_pid, core.successor);
}

export const PROMISES: Record<string, (release: Release, stage: Stage) => Promise<void>> = {
  "its API calls get the answers and events that they got": api,
  "its commands exit and print JSON as they did": commandOutput,
  "its commands and flags exist": commands,
  "its tables and columns exist": columns,
  "its state opens whole, and a removed task and an old turn come back": state,
  "its database is rebuilt from its backup and change log": backup,
  "what its window saved is read whole": window,
  "its clients are understood by today's host": oldClients,
  "its live hosts are adopted, hooked into, attached to and stopped": oldHosts,
  "its running core is asked to make way in words that it knows": oldCore,
};
