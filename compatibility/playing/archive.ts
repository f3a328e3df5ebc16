// A whole HOME as one file, since git cannot keep a repository inside another.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { gunzipSync, gzipSync } from "node:zlib";

import { HOME, type Stage } from "./stage.ts";

/** What belongs to the stage, to one run or to one build. */
const LEFT_OUT = `
  ./.local ./.bash* ./clock ./.berth/bin ./.berth/run ./.berth/logs ./.berth/diagnostics.json
  *.sock *.db-shm`;

function replaced(bytes: Buffer, from: string, to: string): Buffer {
  assert.equal(from.length, to.length, `${to} cannot take the place of ${from}`);
  return Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");
}

/** A link's target is in its header, which has a checksum, so tar itself must change it. */
function relinking(from: string, to: string): string {
  return `--transform=s|^${from}|${to}|`;
}

export function pack({ sandbox: { home } }: Stage): Buffer {
  const exclusions = LEFT_OUT.trim()
    .split(/\s+/)
    .map((pattern) => `--exclude=${pattern}`);
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner"];
  const args = ["--create", "--sort=name", ...anonymous, ...exclusions, relinking(home, "~"), "."];
  const tar = execFileSync("tar", args, { cwd: home, maxBuffer: Infinity });
  return gzipSync(replaced(tar, home, HOME), { level: 9 });
}

export function unpack({ sandbox: { home } }: Stage, archive: Buffer): void {
  const input = replaced(gunzipSync(archive), HOME, home);
  const args = ["--extract", "--no-same-owner", "--preserve-permissions", "--warning=no-timestamp"];
  execFileSync("tar", [...args, relinking("~", home)], { cwd: home, input });
}
