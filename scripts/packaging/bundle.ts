// Runs Tauri's bundler, for any platform, on programs that are already built.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { outputOf, run } from "../lib/command.ts";
import { fail } from "../lib/failure.ts";
import { ROOT } from "../lib/folders.ts";
import { writeLicences, writeUpdateSettings } from "./bundle-resources.ts";

export const TAURI = createRequire(import.meta.url).resolve("@tauri-apps/cli/tauri.js");
const PACKAGE = /\.(deb|rpm|AppImage|dmg|exe|app\.tar\.gz)$/;

export const WINDOW = "berth-desktop";
export const HEADLESS = ["berth", "berth-pty-host"];

/** What every kind of package is made from, and where it goes. */
export interface Job {
  /** A folder with the programs, which are only read. */
  binaries: string;
  output: string;
}

export interface Bundling {
  /** As `tauri bundle --bundles` names them. */
  bundles: string[];
  /** A Rust target, by default this machine's. */
  target?: string;
  /** Merged over packaging/tauri.json, in order. A string names a file, from the project's root. */
  configs: (string | object)[];
  /** False if the licences have a place of their own, outside Tauri's resource folder. */
  licencesAsResources?: boolean;
}

export function version(): string {
  const manifest = readFileSync(join(ROOT, "Cargo.toml"), "utf8");
  return manifest.match(/^version = "(.+)"/m)?.[1] ?? fail("Cargo.toml names no version.");
}

export function hostTarget(): string {
  const target = outputOf(["rustc", "--print", "host-tuple"]);
  return target ?? fail("Rust is not installed. Get it from https://rustup.rs and try again.");
}

/** An empty folder that lasts as long as this script. */
export function stagingFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "berth-package-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Keeps the file's time, by which Berth tells the newer of two builds of one release. */
export function copyProgram(from: string, to: string): void {
  cpSync(from, to, { preserveTimestamps: true, dereference: true });
}

/** The path for a new package. The signature of an earlier one would no longer hold. */
export function placeFor({ output }: Job, name: string): string {
  mkdirSync(output, { recursive: true });
  rmSync(join(output, `${name}.sig`), { force: true });
  return join(output, name);
}

/** Returns the packages, in `job.output`, and the bundler's own folder, as for `macos/Berth.app`. */
export function bundle(job: Job, bundling: Bundling): { packages: string[]; workFolder: string } {
  const { bundles, target = hostTarget(), configs, licencesAsResources = true } = bundling;
  const staging = stagingFolder();
  const contents = {
    externalBin: stagePrograms(job.binaries, staging, target),
    resources: stageResources(join(staging, "resources"), licencesAsResources),
  };
  const merged = ["packaging/tauri.json", { bundle: contents }, ...configs].flatMap((config) => [
    "--config",
    typeof config === "string" ? join(ROOT, config) : JSON.stringify(config),
  ]);
  const options = ["--ci", "--target", target, "--bundles", bundles.join(","), ...merged];
  run([process.execPath, TAURI, "bundle", ...options], { CARGO_TARGET_DIR: staging });
  const workFolder = join(staging, target, "release", "bundle");
  return { packages: collect(job, workFolder), workFolder };
}

/** The bundler writes the kind of package into the window's program, so it is given copies. */
function stagePrograms(binaries: string, staging: string, target: string): string[] {
  const suffix = target.includes("windows") ? ".exe" : "";
  const stage = (name: string, to: string) =>
    copyProgram(join(binaries, name + suffix), join(staging, to + suffix));
  stage(WINDOW, join(target, "release", WINDOW));
  for (const name of HEADLESS) stage(name, `${name}-${target}`);
  return HEADLESS.map((name) => join(staging, name));
}

function stageResources(folder: string, withLicences: boolean): Record<string, string> {
  mkdirSync(folder);
  writeUpdateSettings(folder);
  if (withLicences) writeLicences(folder);
  return Object.fromEntries(readdirSync(folder).map((name) => [join(folder, name), name]));
}

function collect(job: Job, workFolder: string): string[] {
  return readdirSync(workFolder).flatMap((kind) =>
    readdirSync(join(workFolder, kind))
      .filter((name) => PACKAGE.test(name))
      .map((name) => {
        const place = placeFor(job, name);
        cpSync(join(workFolder, kind, name), place);
        return place;
      }),
  );
}
