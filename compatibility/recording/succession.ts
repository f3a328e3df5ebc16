// How this release's core makes way for a newer build.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import { commandLine } from "../../e2e/harness/processes.ts";
import type { Stage } from "../playing/stage.ts";
import { type Crossing, messageOf, typeOf } from "../playing/traffic.ts";
import type { Release } from "../release.ts";
import { present } from "./conversation/worker.ts";
import { tap } from "./tap.ts";

export async function recordSuccession(release: Release, stage: Stage): Promise<void> {
  const { sandbox } = stage;
  const old = await new Cli(sandbox).status();
  const crossings: Crossing[] = [];
  await tap(stage.coreSocket, (crossing) => crossings.push(crossing));
  // A copy is modified later, which makes it a newer build.
  const newer = join(sandbox.home, "newer");
  mkdirSync(newer);
  for (const name of ["berth", "berth-pty-host"] as const) {
    copyFileSync(binary(name), join(newer, name));
  }
  const next = await new Cli(sandbox, join(newer, "berth")).status();
  assert.notEqual(next.core_pid, old.core_pid, "the core has not made way");

  const isRequest = ({ frame }: Crossing) => typeOf(messageOf(frame).purpose) === "replace";
  const { connection } = present(crossings.find(isRequest));
  const [request = {}, welcome = {}, answer = {}] = crossings
    .filter((crossing) => crossing.connection === connection && crossing.frame)
    .map(({ frame }) => messageOf(frame));
  const args = commandLine(next.supervisor_pid).slice(1);
  release.write("succession.json", { request, welcome, answer, note: "run/successor", args });
}
