// What can be installed on another machine: copies of the programs, a tarball, and its publisher.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { machine } from "node:os";
import { basename, dirname, join } from "node:path";

import { version } from "../../scripts/packaging/bundle.ts";
import { binary } from "./binaries.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";

export const RELEASE = version();
const HEADLESS = ["berth", "berth-pty-host"] as const;

/** An optimised build writes a short text with instructions that hold four bytes of it each. */
const RELEASE_START = RELEASE.slice(0, 4);
const OLDER_START = RELEASE_START.replace(/[1-9]/, (digit) => String(Number(digit) - 1));
export const OLDER_RELEASE = RELEASE.replace(RELEASE_START, OLDER_START);

export type Change = (program: Buffer) => Buffer;

function replaceAll(program: Buffer, old: string, text: string): Buffer {
  for (let at = program.indexOf(old); at >= 0; at = program.indexOf(old, at + 1)) {
    program.write(text, at);
  }
  return program;
}

export const asOlderRelease: Change = (program) => replaceAll(program, RELEASE_START, OLDER_START);

/** The real loader then refuses it. Every program asks for this version, or an earlier one. */
export const needingGlibc299: Change = (program) => {
  const needed = /GLIBC_2\.\d\d\0/.exec(program.toString("latin1", 0, 1 << 20))?.[0];
  return replaceAll(program, needed ?? assert.fail("it needs no glibc"), "GLIBC_2.99");
};

/** It runs as before, and can be told from this machine's own. */
export const marked: Change = (program) => Buffer.concat([program, Buffer.from("published")]);

export function sha256(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

export function checksumsIn(folder: string): string[] {
  return HEADLESS.map((name) => sha256(join(folder, name)));
}

export function copyPrograms(folder: string, change: Change): void {
  mkdirSync(folder, { recursive: true });
  for (const name of HEADLESS) {
    writeFileSync(join(folder, name), change(readFileSync(binary(name))), {
      mode: 0o755,
      flag: "wx",
    });
  }
}

export interface Tarball {
  file: string;
  /** The folder that has what is in its `bin`. */
  programs: string;
}

/** Laid out and named as the headless package is, with a SHA256SUMS beside it. */
export async function makeTarball(sandbox: Sandbox, change = marked): Promise<Tarball> {
  const name = `berth-headless-${RELEASE}-linux-${machine()}`;
  const folder = join(sandbox.home, "downloads");
  const [file, programs] = [join(folder, `${name}.tar.gz`), join(folder, name, "bin")];
  copyPrograms(programs, change);
  const gzip = `--use-compress-program=${findProgram("gzip")} --fast`;
  await sandbox.run(findProgram("tar"), ["--create", gzip, "--file", file, name], folder);
  publishChecksum(file, sha256(file));
  return { file, programs };
}

export function publishChecksum(file: string, checksum: string): void {
  writeFileSync(join(dirname(file), "SHA256SUMS"), `${checksum}  ${basename(file)}\n`);
}

/** Serves the tarball's folder on loopback, until the tests end. */
export async function serveRelease({ file }: Tarball) {
  const requests: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    const wanted = join(dirname(file), basename(url));
    if (existsSync(wanted)) response.end(readFileSync(wanted));
    else response.writeHead(404).end();
  });
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/latest`, requests };
}
