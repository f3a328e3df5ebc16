// Records this release in compatibility/releases/. With BERTH_BINARIES set to a folder, the programs
// in it are used and nothing is built.
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { record } from "../compatibility/recording/index.ts";
import { Release, RELEASES } from "../compatibility/release.ts";
import { binary } from "../e2e/harness/binaries.ts";
import { outputOf } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { buildRelease } from "./lib/release-build.ts";
import { requirePackages, TO_REPLAY_RELEASES } from "./lib/system-packages.ts";

const options = process.argv.slice(2);
if (options.some((option) => option !== "--overwrite")) fail("The only option is --overwrite.", 2);
if (process.platform !== "linux") fail("A release is recorded on Linux.");
requirePackages(TO_REPLAY_RELEASES);
if (!process.env.BERTH_BINARIES) buildRelease();

const version = outputOf([binary("berth"), "--version"])?.split(" ")[1];
if (!version) fail(`${binary("berth")} does not run. Set BERTH_BINARIES to a folder that has it.`);
const folder = join(RELEASES, version);
if (existsSync(folder) && options.length === 0) {
  fail(
    `${version} is recorded already. Raise the version, or if ${version} was never published, run\n` +
      "  npm run record-release -- --overwrite",
  );
}

// Elsewhere at first, so that a failure leaves what was there.
const draft = mkdtempSync(join(tmpdir(), "recording-"));
try {
  await record(new Release(join(draft, version)));
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(draft, version), folder, { recursive: true });
} finally {
  rmSync(draft, { recursive: true, force: true });
}
console.log(`Recorded ${folder}.`);
