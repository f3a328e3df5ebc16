import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Someone else's work that is built into Berth, on any platform. */
export interface Component {
  /** With its version, if it has one of its own. */
  name: string;
  /** An SPDX expression. */
  licence: string;
  /** Where its source is. */
  source: string;
  authors: string[];
  /** The licences and notices that it comes with. */
  texts: string[];
}

const LICENCE_FILE = /^(licen[cs]e|unlicense|copying|copyright|notice)(?!.*\.(rs|[cm]?js|spdx)$)/i;
/** What they hold is not compiled in. */
const UNUSED_FOLDERS = ["tests", "examples", "assets", "docs", "node_modules"];

export function licenceTexts(folder: string, depth = Infinity): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries
    .toSorted((a, b) => a.name.localeCompare(b.name, "en"))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isFile()) return LICENCE_FILE.test(entry.name) ? [readFileSync(path, "utf8")] : [];
      const isUsed = entry.isDirectory() && !UNUSED_FOLDERS.includes(entry.name);
      return isUsed && depth > 0 ? licenceTexts(path, depth - 1) : [];
    });
}
