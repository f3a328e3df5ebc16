// A small disk to fill: a tmpfs, in a mount namespace that no other program shares.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { outputOf } from "../../scripts/lib/command.ts";
import { fail } from "../../scripts/lib/failure.ts";

const MEGABYTES = 256;
const CHUNK = Buffer.alloc(4 << 20);

/** What to put before a command so that it may mount. Root needs no user namespace. */
export function withOwnMounts(): string[] {
  const prefix = [["--mount"], ["--mount", "--map-root-user"]]
    .map((flags) => ["unshare", ...flags, "--propagation=private"])
    .find((candidate) => outputOf([...candidate, "true"]) !== null);
  return prefix ?? fail("Fault runs fill a disk of their own, which needs `unshare --mount`.");
}

export class Disk {
  readonly #filler: string;

  constructor(readonly folder: string) {
    mkdirSync(folder);
    execFileSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m,mode=700`, "tmpfs", folder]);
    this.#filler = join(folder, "filler");
  }

  /** Takes whatever is free now. */
  fill(): void {
    assert.throws(() => {
      for (let size = 0; size <= MEGABYTES << 20; size += CHUNK.length) {
        appendFileSync(this.#filler, CHUNK);
      }
    }, /ENOSPC/);
  }

  free(): void {
    rmSync(this.#filler, { force: true });
  }

  unmount(): void {
    execFileSync("umount", ["--lazy", this.folder]);
  }
}
