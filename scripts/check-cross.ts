// Runs clippy over the Windows and macOS code. Further arguments go to cargo.
import { chmodSync, copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { outputOf, succeeds, type Variables } from "./lib/command.ts";
import { crossToolchain, MACOS, WINDOWS } from "./lib/cross-toolchain.ts";
import { fail } from "./lib/failure.ts";
import { cacheFolder, ROOT } from "./lib/folders.ts";
import { requireComponent, requireRust } from "./lib/rust-toolchain.ts";
import { runSteps } from "./lib/steps.ts";
import { requirePackages, TO_BUILD, TO_CHECK_WINDOWS } from "./lib/system-packages.ts";
import { claimTargetFolder } from "./lib/target-folder.ts";

const cache = join(cacheFolder(), "cross");
const targetFolder = join(cache, "target");

/** Runs from the cache: a path that changed with the checkout would rebuild every -sys crate. */
function standInCompiler(target: string): Variables {
  if (outputOf(["rustc", "--print", "host-tuple"]) === target) return {};
  const noCc = join(cache, "no-cc");
  copyFileSync(join(ROOT, "scripts", "lib", "no-cc.sh"), noCc);
  chmodSync(noCc, 0o755);
  const suffix = target.replaceAll("-", "_");
  return Object.fromEntries(["CC", "CXX", "AR"].map((tool) => [`${tool}_${suffix}`, noCc]));
}

function clippy(target: string): boolean {
  const selection = ["--locked", "--workspace", "--all-targets", "--target", target];
  const extra = [...toolchain.argsFor(target), ...process.argv.slice(2)];
  return succeeds(["cargo", "clippy", ...selection, ...extra, "--", "-D", "warnings"], {
    ...toolchain.env,
    ...standInCompiler(target),
    CARGO_TARGET_DIR: targetFolder,
    CARGO_PROFILE_DEV_DEBUG: "0",
    CARGO_INCREMENTAL: "0",
  });
}

if (process.platform === "win32") {
  fail("This check needs a Unix shell. Run it in WSL; `npm test` checks the Windows code here.");
}
requireRust();
requireComponent("clippy");
requirePackages([...TO_BUILD, ...TO_CHECK_WINDOWS]);
mkdirSync(cache, { recursive: true });
const toolchain = crossToolchain(cache);
claimTargetFolder(targetFolder, [[], ["--target", WINDOWS], ["--target", MACOS]]);
runSteps([
  { name: "windows", passes: () => clippy(WINDOWS) },
  { name: "macos", passes: () => clippy(MACOS) },
]);
