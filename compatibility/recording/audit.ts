// A recording is published, so it may say nothing of the machine that made it.
import { readdirSync, readFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { ROOT } from "../../scripts/lib/folders.ts";
import { STAGES } from "../playing/stage.ts";

/** A shorter one would be found by chance. */
const TELLING_LENGTH = 8;

function ownWords(): string[] {
  const isSecret = ([name]: [string, unknown]) =>
    /key|secret|token|passw|credential|auth/i.test(name);
  const secrets = Object.entries(process.env).filter(isSecret);
  const words = [hostname(), process.env.BERTH_BINARIES, ...secrets.map(([, value]) => value)];
  const telling = words.flatMap((word) => (word && word.length >= TELLING_LENGTH ? [word] : []));
  return [STAGES, ROOT, `${homedir()}/`, ...telling];
}

/** The files that hold a path, the name or a secret of this machine. */
export function tellingFiles(folder: string): string[] {
  const words = ownWords();
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.includes("."))
    .filter((name) => {
      const bytes = readFileSync(join(folder, name));
      const contents = name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
      return words.some((word) => contents.includes(word));
    });
}
