import assert from "node:assert/strict";

import { eventually } from "../../e2e/harness/waiting.ts";
import { readCommands } from "../playing/help.ts";
import { Stage } from "../playing/stage.ts";
import { PROMISES } from "../promises.ts";
import type { Release } from "../release.ts";
import { tellingFiles } from "./audit.ts";
import { storeConversation } from "./builtin.ts";
import { runCommands } from "./commands.ts";
import { converse } from "./conversation/index.ts";
import { recordHosts } from "./hosts.ts";
import { Recorder } from "./recorder.ts";
import { recordState } from "./state.ts";
import { recordSuccession } from "./succession.ts";

async function recordApiAndState(release: Release, stage: Stage): Promise<void> {
  const recorder = new Recorder(stage);
  await converse(recorder);
  release.write("api.jsonl", recorder.steps);
  await eventually(() => assert.deepEqual(stage.sandbox.processes(), []));
  await storeConversation(new Recorder(stage));
  await recordState(release, stage);
}

async function recordCommands(release: Release, stage: Stage): Promise<void> {
  const recorder = new Recorder(stage);
  await runCommands(recorder);
  release.write("cli.jsonl", recorder.steps);
  release.write("commands.json", await readCommands(stage.sandbox));
}

export const PARTS = {
  "the API and the state": recordApiAndState,
  "the commands": recordCommands,
  "the hosts": recordHosts,
  "how the core makes way": recordSuccession,
};

export async function record(release: Release): Promise<void> {
  for (const [name, part] of Object.entries(PARTS)) {
    console.log(`Recording ${name}.`);
    await Stage.lend((stage) => part(release, stage));
  }
  assert.deepEqual(tellingFiles(release.folder), [], "these say something of this machine");
  // A recording is kept for good, so one that has caught a passing moment must not be.
  for (const [promise, check] of Object.entries(PROMISES)) {
    console.log(`Checking that ${promise}.`);
    await Stage.lend((stage) => check(release, stage));
  }
}
