// What every platform's package holds beside the programs.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { fail } from "../lib/failure.ts";
import { ROOT } from "../lib/folders.ts";
import { writeNotices } from "./notices.ts";

const LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"];
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export function writeLicences(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const name of LICENCES) cpSync(join(ROOT, name), join(folder, name));
  writeNotices(join(folder, "THIRD-PARTY-NOTICES.txt"));
}

/** Null for a build that never looks for updates. A package with a wrong one could never be mended. */
export function updateSettings(): { endpoint: string; key: string } | null {
  const endpoint = process.env.BERTH_UPDATE_ENDPOINT?.trim();
  const key = process.env.BERTH_UPDATE_KEY?.trim();
  if (!endpoint && !key) return null;
  if (!endpoint || !key) {
    fail("Updates need both BERTH_UPDATE_ENDPOINT and BERTH_UPDATE_KEY. Set both, or neither.");
  }
  if (!isSafeEndpoint(endpoint)) {
    fail(`BERTH_UPDATE_ENDPOINT is "${endpoint}". Give the https address of latest.json.`);
  }
  // This also keeps the private key, which looks much the same, out of a package.
  if (!Buffer.from(key, "base64").toString().startsWith("untrusted comment: minisign public key")) {
    fail("BERTH_UPDATE_KEY is not a public key. Give the one that `tauri signer generate` prints.");
  }
  return { endpoint, key };
}

function isSafeEndpoint(endpoint: string): boolean {
  if (!URL.canParse(endpoint)) return false;
  const { protocol, hostname } = new URL(endpoint);
  return protocol === "https:" || (protocol === "http:" && LOOPBACK.includes(hostname));
}

/** Writes updates.json, if this build is to have updates. `folder` is Tauri's resource folder. */
export function writeUpdateSettings(folder: string): void {
  const settings = updateSettings();
  if (settings) writeFileSync(join(folder, "updates.json"), `${JSON.stringify(settings)}\n`);
}
