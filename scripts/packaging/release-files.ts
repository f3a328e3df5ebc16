// What is published beside the packages: signatures, the update manifest and checksums.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { fail } from "../lib/failure.ts";
import { keyId, type Release, signPackage, updateManifest, updateTargets } from "./manifest.ts";

const CHECKSUMS = "SHA256SUMS";

/** `publicKey` is the one in the packages. */
export function writeManifest(release: Release, publicKey: string): void {
  const { folder, version } = release;
  if (!process.env.TAURI_SIGNING_PRIVATE_KEY) {
    fail("BERTH_UPDATE_KEY is set, so updates must be signed. Set TAURI_SIGNING_PRIVATE_KEY too.");
  }
  const updates = readdirSync(folder).filter((name) => updateTargets(name).length > 0);
  for (const name of updates) signPackage(join(folder, name), version);
  const manifest = updateManifest(release);
  if (
    Object.values(manifest.platforms).some(({ signature }) => keyId(signature) !== keyId(publicKey))
  ) {
    fail(
      "TAURI_SIGNING_PRIVATE_KEY and BERTH_UPDATE_KEY are not a pair, so Berth would refuse these updates.",
    );
  }
  writeFileSync(join(folder, "latest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** As `sha256sum --check` reads them. */
export function writeChecksums(folder: string): void {
  const names = readdirSync(folder).filter((name) => name !== CHECKSUMS);
  const lines = names.toSorted().map((name) => {
    return `${createHash("sha256")
      .update(readFileSync(join(folder, name)))
      .digest("hex")}  ${name}\n`;
  });
  writeFileSync(join(folder, CHECKSUMS), lines.join(""));
}
