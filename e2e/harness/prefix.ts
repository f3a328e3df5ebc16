// Berth installed in a folder of the test's own, where it can be replaced.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { App } from "./app.ts";
import { binary } from "./binaries.ts";
import { Cli } from "./cli.ts";
import type { Sandbox } from "./sandbox.ts";

const PROGRAMS = ["berth", "berth-pty-host", "berth-desktop"] as const;
const FIRST_BUILT_AT = Date.UTC(2020, 0);
const DAY_MS = 86_400_000;

/** Tauri's bundler writes the kind of package over the end of this, and its updater goes by it. */
const MARK = "__TAURI_BUNDLE_TYPE_VAR_";
const MARKS = { deb: "DEB", AppImage: "APP" };

export type PackageKind = keyof typeof MARKS;

function mark(window: Buffer, kind: PackageKind): void {
  // As it was built, or as the deb has it.
  const old = MARK + (window.includes(`${MARK}UNK`) ? "UNK" : MARKS.deb);
  const at = window.indexOf(old);
  assert.ok(at >= 0 && at === window.lastIndexOf(old), `the window should have ${old} once`);
  window.write(MARKS[kind], at + MARK.length);
}

export class Prefix {
  readonly bin: string;
  readonly resources: string;
  readonly window: string;
  readonly berth: Cli;

  constructor(
    private readonly sandbox: Sandbox,
    readonly root = join(sandbox.home, "installed"),
  ) {
    this.bin = join(root, "usr", "bin");
    this.resources = join(root, "usr", "lib", "Berth");
    this.window = join(this.bin, "berth-desktop");
    this.berth = new Cli(sandbox, join(this.bin, "berth"));
    for (const folder of [this.bin, this.resources]) mkdirSync(folder, { recursive: true });
  }

  /** The programs under test, as a build that is later, and has other bytes, for each number. */
  install(build: number, kind?: PackageKind): void {
    const builtAt = new Date(FIRST_BUILT_AT + build * DAY_MS);
    for (const name of PROGRAMS) {
      const bytes = Buffer.concat([readFileSync(binary(name)), Buffer.from(`build ${build}`)]);
      if (kind && name === "berth-desktop") mark(bytes, kind);
      const staged = join(this.bin, `${name}.new`);
      writeFileSync(staged, bytes, { mode: 0o755, flush: true });
      utimesSync(staged, builtAt, builtAt);
      renameSync(staged, join(this.bin, name));
    }
  }

  /** By name, of every file among the programs. */
  checksums(): Record<string, string> {
    const sum = (name: string) => createHash("sha256").update(readFileSync(join(this.bin, name)));
    return Object.fromEntries(readdirSync(this.bin).map((name) => [name, sum(name).digest("hex")]));
  }

  launch(): Promise<App> {
    return App.launch(this.sandbox, this.window);
  }
}
