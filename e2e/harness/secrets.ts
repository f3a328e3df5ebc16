import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { eventually } from "./waiting.ts";

/** Their names below `folder`. Berth is at work there, so a scan that loses a file begins again. */
export function filesWith(text: string, folder: string): Promise<string[]> {
  const hasText = (path: string) =>
    statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(text);
  return eventually(() =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
      hasText(join(folder, name)),
    ),
  );
}
