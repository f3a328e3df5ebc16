import { run } from "./command.ts";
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
export function buildRelease(): void {
  prepareToCompile();
  buildUi();
  const features = ["--features", "berth-desktop/bundled-ui"];
  run(["cargo", "build", "--release", "--locked", "--workspace", ...features]);
}
