// The Windows installer that is released: built on Windows, by Tauri's bundler.
import { WINDOWS } from "../lib/cross-toolchain.ts";
import { buildReleaseFor } from "../lib/release-build.ts";
import { bundle, type Job } from "./bundle.ts";

const TIMESTAMP_SERVER = "http://timestamp.digicert.com";

/** Windows comes without Visual C++'s runtime, so each program carries its own. */
export function buildForWindows(): string {
  return buildReleaseFor(WINDOWS, { RUSTFLAGS: "-C target-feature=+crt-static" });
}

/** Signs if BERTH_WINDOWS_THUMBPRINT names a certificate in the user's store. */
export function nsisConfigs(env: NodeJS.ProcessEnv): (string | object)[] {
  const certificateThumbprint = env.BERTH_WINDOWS_THUMBPRINT;
  const timestamp = { timestampUrl: TIMESTAMP_SERVER, tsp: true };
  const windows = { certificateThumbprint, digestAlgorithm: "sha256", ...timestamp };
  return ["packaging/windows/tauri.json", certificateThumbprint ? { bundle: { windows } } : {}];
}

export function packageNsis(job: Job): string[] {
  const configs = nsisConfigs(process.env);
  return bundle(job, { bundles: ["nsis"], target: WINDOWS, configs }).packages;
}
