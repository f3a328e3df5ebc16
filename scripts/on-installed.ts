// As on-desktop.ts, but with the deb installed, as a user who is not root, and away from the
// checkout. The machine is left as it was. With BERTH_PACKAGES set to a folder, the packages in it
// are used and nothing is built.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

import { npm, outputOf, run, succeeds } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { packagesFolder, ROOT } from "./lib/folders.ts";
import { LOOPBACK_ONLY, nodeOnOwnDisplay } from "./lib/private-desktop.ts";
import {
  hasProgram,
  requirePackages,
  TO_BUILD,
  TO_DRIVE_THE_WINDOW,
  TO_REACH_MACHINES,
  TO_TEST_PACKAGES,
} from "./lib/system-packages.ts";
import { stagingFolder } from "./packaging/bundle.ts";

const ARTIFACTS = join("e2e", "artifacts");
const NOT_SOURCES = ["target", "node_modules", ".git", ARTIFACTS, join("fuzz", "target")];
const WITHOUT = "`npm run on-desktop -- --test FILE` runs a test with nothing installed.";

/** What to put before a command so that it is root, with mounts and a network of its own. */
function asRootApart(): string[] {
  const sudo = process.getuid?.() === 0 ? [] : ["sudo"];
  if (sudo.length > 0) console.log("Installing the deb, where only the tests see it, needs sudo.");
  const prefix = [...sudo, "unshare", "--mount", "--net"];
  if (outputOf([...prefix, "true"]) !== null) return prefix;
  return fail(`This needs root or sudo, and the right to \`unshare --mount --net\`. ${WITHOUT}`);
}

function stagePackages(folder: string): string {
  if (process.env.BERTH_PACKAGES) cpSync(packagesFolder(), folder, { recursive: true });
  else run(npm("run", "--silent", "package"), { BERTH_PACKAGES: folder });
  const [deb, ...others] = readdirSync(folder).filter((name) => name.endsWith(".deb"));
  if (deb && others.length === 0) return deb;
  return fail(`${packagesFolder()} must hold exactly one deb. \`npm run package\` makes it.`);
}

function stageSuite(suite: string): void {
  cpSync(ROOT, suite, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => !NOT_SOURCES.includes(relative(ROOT, path)),
  });
  for (const folder of ["node_modules", ARTIFACTS]) mkdirSync(join(suite, folder));
}

if (!hasProgram("dpkg")) fail(`This installs a deb, so it needs Debian or Ubuntu. ${WITHOUT}`);
requirePackages([...TO_BUILD, ...TO_DRIVE_THE_WINDOW, ...TO_REACH_MACHINES, ...TO_TEST_PACKAGES]);
// The stage is opened to the tests' user; the folder around it stays closed.
const stage = join(stagingFolder(), "stage");
const deb = stagePackages(join(stage, "packages"));
stageSuite(join(stage, "suite"));
mkdirSync(join(stage, "memory"));
writeFileSync(join(stage, "node"), "");

// Outlive a Ctrl+C, which ends the tests, to clear up after them.
process.on("SIGINT", () => {});
const system = ["sh", join(ROOT, "scripts", "lib", "scratch-system.sh")];
const tests = nodeOnOwnDisplay("/tmp/berth/node", process.argv.slice(2));
const passed = succeeds([
  ...asRootApart(),
  ...LOOPBACK_ONLY,
  ...system,
  stage,
  deb,
  ROOT,
  process.execPath,
  ...tests,
]);
for (const name of readdirSync(join(stage, "suite", ARTIFACTS))) {
  const evidence = join(ROOT, ARTIFACTS, name);
  rmSync(evidence, { recursive: true, force: true });
  cpSync(join(stage, "suite", ARTIFACTS, name), evidence, { recursive: true });
}
process.exitCode = passed ? 0 : 1;
