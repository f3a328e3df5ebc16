import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";

import { outputOf, run, succeeds, userEnvironment, type Variables } from "./command.ts";
import { fail } from "./failure.ts";
import { rustVersion } from "./rust-toolchain.ts";
import { hasProgram } from "./system-packages.ts";

export const WINDOWS = "x86_64-pc-windows-msvc";
/** The Windows target that links on other systems, with mingw. */
export const MINGW = "x86_64-pc-windows-gnu";
export const MACOS = "aarch64-apple-darwin";

/** What cargo needs to find another system's standard library. */
export interface CrossToolchain {
  env: Variables;
  argsFor: (target: string) => string[];
}

export function crossToolchain(cache: string, targets = [WINDOWS, MACOS]): CrossToolchain {
  if (targets.every(hasOrAddsTarget)) return { env: {}, argsFor: () => [] };
  const copy = join(cache, `rust-${rustVersion()}`);
  if (!existsSync(copy)) assembleFromCondaForge(copy, targets);
  return {
    env: {
      PATH: [join(copy, "bin"), userEnvironment().PATH].join(delimiter),
      RUSTC_BOOTSTRAP: "1",
    },
    // conda-forge lacks mingw's library, and macOS's for some releases: they are built from source.
    argsFor: (target) => (target === WINDOWS ? [] : ["-Zbuild-std"]),
  };
}

export function hasOrAddsTarget(target: string): boolean {
  const libraries = outputOf(["rustc", "--print", "target-libdir", "--target", target]);
  if (libraries !== null && existsSync(libraries)) return true;
  return hasProgram("rustup") && succeeds(["rustup", "target", "add", target]);
}

/** Adds the libraries to a copy of the toolchain, so that the installed one is untouched. */
function assembleFromCondaForge(copy: string, targets: string[]): void {
  if (!hasProgram("micromamba")) {
    fail(
      `rustup cannot add the targets: ${targets.join(", ")}.\n` +
        "Add them another way, or install micromamba so that they can come from conda-forge.",
    );
  }
  const staging = `${copy}.partial`;
  const conda = join(staging, "conda");
  rmSync(staging, { recursive: true, force: true });
  const packages = ["rust-src", `rust-std-${WINDOWS}`].map((name) => `${name}=${rustVersion()}`);
  run(["micromamba", "create", "-y", "-p", conda, "-c", "conda-forge", "--no-deps", ...packages]);

  const sysroot = outputOf(["rustc", "--print", "sysroot"]) ?? fail("rustc names no sysroot.");
  const copyFrom = (from: string, part: string) =>
    cpSync(join(from, part), join(staging, part), { recursive: true, dereference: true });
  for (const part of ["bin", "lib"]) copyFrom(sysroot, part);
  for (const part of ["src", WINDOWS]) copyFrom(conda, join("lib", "rustlib", part));
  rmSync(conda, { recursive: true });
  renameSync(staging, copy);
}
