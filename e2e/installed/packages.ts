// The packages under test, and the scratch system in which the deb is installed.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { packagesFolder } from "../../scripts/lib/folders.ts";
import type { Sandbox } from "../harness/sandbox.ts";

// These tests remove the package, which they must never do to a real system.
assert.equal(userInfo().username, "berth-tester", "Run these through `npm run on-installed`.");

export const DESKTOP_ENTRY = "/usr/share/applications/Berth.desktop";
export const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.txt"];

export function packageFile(ending: ".deb" | ".rpm" | ".tar.gz"): string {
  const name = readdirSync(packagesFolder()).find((file) => file.endsWith(ending));
  return join(packagesFolder(), name ?? assert.fail(`no ${ending} is among the packages`));
}

/** Runs one of the system's programs, outside any sandbox. */
export async function system(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args)).stdout;
}

export function dpkgAsRoot(...args: string[]): Promise<string> {
  return system("sudo", "--non-interactive", "dpkg", ...args);
}

/** Lets Berth choose its folders, as it does for a user, and returns the one for its state. */
export function useDefaultFolders(sandbox: Sandbox): string {
  delete sandbox.env.BERTH_HOME;
  return join(sandbox.home, ".local", "share", "berth");
}
