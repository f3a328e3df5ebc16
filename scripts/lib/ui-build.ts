import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { npm, run } from "./command.ts";
import { ROOT } from "./folders.ts";

const RECORD = join(ROOT, "node_modules", ".cache", "berth", "ui-build");

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.name !== "node_modules")
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesUnder(path) : [path];
    });
}

/** Covers ui/dist as well as its sources, so a missing or altered build is noticed too. */
function fingerprint(): string {
  const hash = createHash("sha256");
  for (const file of [join(ROOT, "package-lock.json"), ...filesUnder(join(ROOT, "ui")).sort()]) {
    hash.update(`\0${file}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** Leaves a current ui/dist alone, because rewriting it makes cargo link the window again. */
export function buildUi(): void {
  if (existsSync(RECORD) && readFileSync(RECORD, "utf8") === fingerprint()) return;
  run(npm("run", "build", "-w", "ui"));
  mkdirSync(dirname(RECORD), { recursive: true });
  writeFileSync(RECORD, fingerprint());
}
