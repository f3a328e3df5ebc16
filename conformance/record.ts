// Remakes the recordings, or those that are named:
// `npm run on-desktop -- conformance/record.ts vim claude`.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, userInfo } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

import { Sandbox } from "../e2e/harness/sandbox.ts";
import { Scene } from "../e2e/harness/scene.ts";
import { fail } from "../scripts/lib/failure.ts";
import { ROOT } from "../scripts/lib/folders.ts";
import { requirePackages, TO_RECORD } from "../scripts/lib/system-packages.ts";
import { AGENTS } from "./record-agents.ts";
import { PROGRAMS } from "./record-programs.ts";
import { Recorder, type Take } from "./record-session.ts";

/** It shows in the recordings. Making it fails if it exists, as it is removed afterwards. */
const HOME = "/tmp/home";
const MOST_BYTES = 300_000;
const TAKES: Record<string, Take> = { ...PROGRAMS, ...AGENTS };

function checkFitToCommit(output: Buffer): void {
  assert.ok(output.length <= MOST_BYTES, `${output.length} bytes are more than ${MOST_BYTES}`);
  const text = output.toString();
  const words = new Set(stripVTControlCharacters(text).split(/[^\w-]+/));
  const paths = [ROOT, homedir()].filter((path) => text.includes(path));
  const names = [hostname(), userInfo().username].filter((name) => words.has(name));
  const leaks = [...paths, ...names];
  assert.ok(leaks.length === 0, `the output tells of this machine: ${leaks.join(", ")}`);
}

async function record(name: string, take: Take): Promise<void> {
  mkdirSync(HOME, { mode: 0o700 });
  const scene = new Scene(new Sandbox(HOME));
  try {
    const recorder = new Recorder(scene, name);
    await take(recorder, scene);
    const output = readFileSync(await recorder.finished());
    checkFitToCommit(output);
    writeFileSync(join(ROOT, "conformance", "recordings", `${name}.pty`), output);
    console.log(`${name}: ${output.length} bytes`);
  } finally {
    await scene.dispose();
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TAKES);
requirePackages(TO_RECORD);
for (const name of names) {
  await record(
    name,
    TAKES[name] ?? fail(`The recordings are: ${Object.keys(TAKES).join(", ")}.`, 2),
  );
}
