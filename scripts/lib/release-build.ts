import { join } from "node:path";

import { run, type Variables } from "./command.ts";
import { hasOrAddsTarget } from "./cross-toolchain.ts";
import { fail } from "./failure.ts";
import { targetFolder } from "./folders.ts";
import { requireRust } from "./rust-toolchain.ts";
import { requirePackages, TO_BUILD } from "./system-packages.ts";
import { claimTargetFolder } from "./target-folder.ts";
import { buildUi } from "./ui-build.ts";

export function prepareToCompile(): void {
  requireRust();
  requirePackages(TO_BUILD);
  claimTargetFolder(targetFolder());
}

/** Leaves berth, berth-pty-host and berth-desktop in the release folder. */
export function buildRelease(args: string[] = [], env: Variables = {}): void {
  prepareToCompile();
  buildUi();
  const features = ["--features", "berth-desktop/bundled-ui"];
  run(["cargo", "build", "--release", "--locked", "--workspace", ...features, ...args], env);
}

/** Returns the folder that the programs are in. */
export function buildReleaseFor(target: string, env: Variables): string {
  if (!hasOrAddsTarget(target))
    fail(`Install Rust's standard library for ${target} and try again.`);
  buildRelease(["--target", target], env);
  return join(targetFolder(), target, "release");
}
