// The files of one recorded release.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { ROOT } from "../scripts/lib/folders.ts";
import type { Json } from "./comparing/json.ts";
import type { Commands } from "./playing/help.ts";
import type { Succession } from "./playing/old-core.ts";
import type { Step } from "./playing/steps.ts";
import type { Schema } from "./playing/tables.ts";
import type { Passage } from "./playing/traffic.ts";

export const RELEASES = join(ROOT, "compatibility", "releases");

/** A `.jsonl` file has one item a line. */
export interface Files {
  "api.jsonl": Step[];
  "cli.jsonl": Step[];
  "commands.json": Commands;
  "state/home.tar.gz": Buffer;
  "state/schema.json": Schema;
  "state/open.jsonl": Step[];
  "state/from-backup.jsonl": Step[];
  "state/window.json": { layout: Json; geometry: Record<string, string> };
  "hosts/launch.jsonl": Step[];
  "hosts/home.tar.gz": Buffer;
  "hosts/visit.jsonl": Step[];
  "hosts/frames.jsonl": Passage[];
  "succession.json": Succession;
}

export function recordedReleases(): string[] {
  return existsSync(RELEASES) ? readdirSync(RELEASES) : [];
}

export class Release {
  constructor(readonly folder: string) {}

  read<Name extends keyof Files>(name: Name): Files[Name] {
    const bytes = readFileSync(join(this.folder, name));
    if (name.endsWith(".gz")) return bytes as Files[Name];
    const text = bytes.toString().trimEnd();
    const json = name.endsWith(".jsonl") ? `[${text.replaceAll("\n", ",")}]` : text;
    return JSON.parse(json) as Files[Name];
  }

  write<Name extends keyof Files>(name: Name, contents: Files[Name]): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, encoded(contents));
  }
}

function encoded(contents: Files[keyof Files]): Buffer | string {
  if (Buffer.isBuffer(contents)) return contents;
  if (Array.isArray(contents)) return contents.map((item) => `${JSON.stringify(item)}\n`).join("");
  return `${JSON.stringify(contents, null, 1)}\n`;
}
