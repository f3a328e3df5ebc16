// Runs under Wine what it can of cargo's tests, and the tests of the installer and what it installs.
//   --debug       install an unoptimised build, which is quicker to make
//   --build-only  compile, and run nothing
//   --built       run what an earlier run has compiled
import { parseArgs } from "node:util";

import { succeeds } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { runSteps } from "./lib/steps.ts";
import { requirePackages, TO_PACKAGE_WINDOWS, TO_RUN_WINDOWS } from "./lib/system-packages.ts";
import { linkedPrograms, linkPrograms } from "./packaging/mingw.ts";
import { BEYOND_WINE, passesUnderWine } from "./wine/cargo-tests.ts";
import { buildTestExecutables, testExecutables } from "./wine/executables.ts";
import { Prefix } from "./wine/prefix.ts";

const flag = { type: "boolean" } as const;
const { values } = parseArgs({ options: { debug: flag, built: flag, "build-only": flag } });
const profile = values.debug ? "debug" : "release";

function cargoTestsPass(): boolean {
  const [executables, prefix] = [testExecutables(), new Prefix()];
  return executables.filter((executable) => !passesUnderWine(prefix, executable)).length === 0;
}

function installedTestsPass(): boolean {
  const node = [process.execPath, "--import", "tsx", "--test", "--test-reporter=spec"];
  const env = { BERTH_BINARIES: linkedPrograms(profile) };
  return succeeds([...node, "scripts/wine/installed.test.ts"], env);
}

if (process.platform !== "linux") fail("The tests under Wine need Linux.");
requirePackages([...TO_PACKAGE_WINDOWS, ...TO_RUN_WINDOWS]);
if (!values.built) {
  buildTestExecutables();
  linkPrograms(profile);
}
if (!values["build-only"]) {
  runSteps([
    { name: "cargo", passes: cargoTestsPass },
    { name: "installed", passes: installedTestsPass },
  ]);
  console.log("\nNot run, since they need Windows itself:");
  for (const [name, reason] of Object.entries(BEYOND_WINE)) console.log(`  ${name}\n    ${reason}`);
}
