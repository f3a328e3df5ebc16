// The files under share/ that go with the `berth` command.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { writeLicences } from "./bundle-resources.ts";

/** The folders under share/ on which distributions differ. */
export interface Layout {
  zsh: string;
  licences: string;
}

export function writeShare(share: string, binaries: string, { zsh, licences }: Layout): void {
  const printed = (...args: string[]) => execFileSync(join(binaries, "berth"), args);
  const files = {
    "bash-completion/completions/berth": printed("completions", "bash"),
    "fish/vendor_completions.d/berth.fish": printed("completions", "fish"),
    [`${zsh}/_berth`]: printed("completions", "zsh"),
    "man/man1/berth.1.gz": gzipSync(printed("man"), { level: 9 }),
  };
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(share, name)), { recursive: true });
    writeFileSync(join(share, name), contents);
  }
  writeLicences(join(share, licences));
}
