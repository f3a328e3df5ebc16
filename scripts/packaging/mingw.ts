// Compiles for Windows on a system that is not Windows.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { run, type Variables } from "../lib/command.ts";
import { crossToolchain, MINGW } from "../lib/cross-toolchain.ts";
import { fail } from "../lib/failure.ts";
import { cacheFolder } from "../lib/folders.ts";
import { requireRust } from "../lib/rust-toolchain.ts";
import { requirePackages, TO_BUILD, TO_PACKAGE_WINDOWS } from "../lib/system-packages.ts";
import { claimTargetFolder } from "../lib/target-folder.ts";
import { buildUi } from "../lib/ui-build.ts";

export type Profile = "debug" | "release";

const CROSS = join(cacheFolder(), "cross");
export const MINGW_FOLDER = join(CROSS, "mingw");

/** The folder in which `linkPrograms` has left them. */
export function linkedPrograms(profile: Profile): string {
  const folder = join(MINGW_FOLDER, MINGW, profile);
  const isLinked = existsSync(join(folder, "berth-desktop.exe"));
  return isLinked ? folder : fail(`There is no ${profile} build for Windows. Leave out --built.`);
}

/** Installs what is missing, and returns the cargo command with its environment. */
export function cargoForWindows(...args: string[]): [string[], Variables] {
  if (process.platform === "win32") fail("This links with mingw, and needs Linux or macOS.");
  requireRust();
  requirePackages([...TO_BUILD, ...TO_PACKAGE_WINDOWS]);
  mkdirSync(CROSS, { recursive: true });
  const toolchain = crossToolchain(CROSS, [MINGW]);
  const target = ["--target", MINGW];
  claimTargetFolder(MINGW_FOLDER, [target, [...target, "--release"]]);
  const env = { CARGO_TARGET_DIR: MINGW_FOLDER, CARGO_PROFILE_DEV_DEBUG: "0" };
  return [
    ["cargo", ...args, "--locked", ...target, ...toolchain.argsFor(MINGW)],
    { ...toolchain.env, ...env, CARGO_INCREMENTAL: "0" },
  ];
}

export function linkPrograms(profile: Profile): void {
  const features = ["--features", "berth-desktop/bundled-ui"];
  const optimised = profile === "release" ? ["--release"] : [];
  const command = cargoForWindows("build", "--workspace", ...features, ...optimised);
  buildUi();
  run(...command);
}
