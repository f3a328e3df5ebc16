// The universal dmg, and the same app as an archive for the updater.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";

import settings from "../../packaging/macos/tauri.json" with { type: "json" };
import { run } from "../lib/command.ts";
import { targetFolder } from "../lib/folders.ts";
import { buildReleaseFor } from "../lib/release-build.ts";
import {
  bundle,
  copyProgram,
  HEADLESS,
  placeFor,
  stagingFolder,
  version,
  WINDOW,
  type Job,
} from "./bundle.ts";

const UNIVERSAL = "universal-apple-darwin";
const PROGRAMS = [WINDOW, ...HEADLESS];

export function buildUniversal(): string {
  const env = { MACOSX_DEPLOYMENT_TARGET: settings.bundle.macOS.minimumSystemVersion };
  const halves = ["aarch64", "x86_64"].map((cpu) => buildReleaseFor(`${cpu}-apple-darwin`, env));
  const folder = join(targetFolder(), UNIVERSAL, "release");
  mkdirSync(folder, { recursive: true });
  for (const name of PROGRAMS) {
    const inputs = halves.map((half) => join(half, name));
    run(["lipo", "-create", ...inputs, "-output", join(folder, name)]);
  }
  return folder;
}

/** With no certificate the signature is ad hoc: macOS calls an unsealed app damaged. */
export function macosConfigs(env: NodeJS.ProcessEnv): (string | object)[] {
  const hasIdentity = env.APPLE_CERTIFICATE || env.APPLE_SIGNING_IDENTITY;
  const adHoc = { bundle: { macOS: { signingIdentity: "-" } } };
  return ["packaging/macos/tauri.json", hasIdentity ? {} : adHoc];
}

export function packageDmg(job: Job): string[] {
  forgetEmptyCredentials();
  for (const name of PROGRAMS) {
    run(["lipo", join(job.binaries, name), "-verify_arch", "arm64", "x86_64"]);
  }
  const configs = macosConfigs(process.env);
  const made = bundle(job, { bundles: ["app", "dmg"], target: UNIVERSAL, configs });
  const app = join(made.workFolder, "macos", "Berth.app");
  requireValidSignatures(app);
  for (const dmg of made.packages) notarise(dmg);
  const archive = placeFor(job, `Berth_${version()}_universal.app.tar.gz`);
  // Otherwise tar adds ._ files, which would break the app's seal.
  run(["tar", "-czf", archive, "-C", dirname(app), "Berth.app"], { COPYFILE_DISABLE: "1" });
  return [...made.packages, archive];
}

/** A secret that a workflow lacks arrives as an empty variable, which the bundler would use. */
function forgetEmptyCredentials(): void {
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("APPLE_") && value === "") delete process.env[name];
  }
}

/** The core and the hosts run as copies in the state folder, where the app's seal is no help. */
function requireValidSignatures(app: string): void {
  run(["codesign", "--verify", "--deep", "--strict", app]);
  for (const name of HEADLESS) {
    const copy = join(stagingFolder(), name);
    copyProgram(join(app, "Contents", "MacOS", name), copy);
    run(["codesign", "--verify", "--strict", copy]);
  }
}

/** The bundler notarises the app, but not the image around it. */
function notarise(dmg: string): void {
  const { APPLE_API_KEY: id, APPLE_API_ISSUER: issuer, APPLE_API_KEY_PATH: key } = process.env;
  if (!id || !issuer || !key) return;
  const credentials = ["--key-id", id, "--issuer", issuer, "--key", key];
  run(["xcrun", "notarytool", "submit", dmg, ...credentials, "--wait"]);
  run(["xcrun", "stapler", "staple", dmg]);
}
