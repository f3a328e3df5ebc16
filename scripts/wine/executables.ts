// cargo's test executables for Windows.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import * as v from "valibot";

import { userEnvironment } from "../lib/command.ts";
import { fail } from "../lib/failure.ts";
import { ROOT } from "../lib/folders.ts";
import { cargoForWindows, MINGW_FOLDER } from "../packaging/mingw.ts";

const RECORD = join(MINGW_FOLDER, "test-executables.jsonl");

const Built = v.object({
  executable: v.string(),
  manifest_path: v.string(),
  target: v.object({ name: v.string() }),
  profile: v.object({ test: v.literal(true) }),
});

export interface TestExecutable {
  /** The crate's folder and the target, as in `git/worktrees`. */
  name: string;
  path: string;
  folder: string;
}

export function buildTestExecutables(): void {
  const format = "--message-format=json-render-diagnostics";
  const [[program = "", ...args], env] = cargoForWindows("test", "--no-run", format);
  const { status, stdout } = spawnSync(program, args, {
    cwd: ROOT,
    env: userEnvironment(env),
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  if (status !== 0) fail("The tests do not compile for Windows.");
  writeFileSync(RECORD, stdout);
}

export function testExecutables(): TestExecutable[] {
  if (!existsSync(RECORD)) fail("The tests have not been built. Leave out --built.");
  const lines = readFileSync(RECORD, "utf8").trim().split("\n");
  return lines.flatMap((line) => {
    const message: unknown = JSON.parse(line);
    if (!v.is(Built, message)) return [];
    const folder = dirname(message.manifest_path);
    return [
      { name: `${basename(folder)}/${message.target.name}`, path: message.executable, folder },
    ];
  });
}
