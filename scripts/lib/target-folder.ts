import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { run } from "./command.ts";
import { ROOT } from "./folders.ts";

const BOTH_PROFILES = [[], ["--release"]];

/**
 * Drops what another checkout built in a shared target folder, and keeps the dependencies. Cargo
 * compares only modification times, so it would reuse that code and the paths compiled into it.
 *
 * Each of `selections` is the arguments with which `cargo clean` finds one kind of build.
 */
export function claimTargetFolder(folder: string, selections: string[][] = BOTH_PROFILES): void {
  const record = join(folder, "berth-checkout");
  if (existsSync(record) && readFileSync(record, "utf8") === ROOT) return;
  for (const selection of existsSync(folder) ? selections : []) {
    run(["cargo", "clean", "--quiet", "--workspace", "--target-dir", folder, ...selection]);
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(record, ROOT);
}
