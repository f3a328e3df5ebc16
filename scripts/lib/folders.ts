import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");

export function targetFolder(): string {
  return resolve(ROOT, process.env.CARGO_TARGET_DIR || "target");
}

export function builtProgram(profile: "debug" | "release", name: string): string {
  return join(targetFolder(), profile, process.platform === "win32" ? `${name}.exe` : name);
}

/** The release build's, unless BERTH_BINARIES names another. */
export function binariesFolder(): string {
  return resolve(process.env.BERTH_BINARIES || join(targetFolder(), "release"));
}

export function packagesFolder(): string {
  return resolve(process.env.BERTH_PACKAGES || join(targetFolder(), "packages"));
}

/** Outlives any one checkout. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || platformCache(), "berth-ci");
}

function platformCache(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  if (process.platform === "win32" && process.env.LOCALAPPDATA) return process.env.LOCALAPPDATA;
  return join(homedir(), ".cache");
}

/** Relative to where the user ran npm, which runs every script in the project's root. */
export function foldersInArguments(): string[] {
  return process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? ".", folder));
}
