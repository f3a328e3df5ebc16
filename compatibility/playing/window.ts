// What the window's code makes of what a window has saved.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { ROOT } from "../../scripts/lib/folders.ts";
import type { Json, JsonObject } from "../comparing/json.ts";

interface LayoutModule {
  DEFAULT_LAYOUT: JsonObject;
  parseLayout: (saved: Json) => JsonObject;
}

/** By a path that the compiler does not follow, since the page resolves its imports otherwise. */
export function layoutModule(): Promise<LayoutModule> {
  return import(pathToFileURL(join(ROOT, "ui/src/layout/layout.ts")).href) as Promise<LayoutModule>;
}

/** The Rust type of each field of window.json. From the source, as only a window reads that file. */
export function geometryFields(): Record<string, string> {
  const source = readFileSync(join(ROOT, "src-tauri/src/geometry.rs"), "utf8");
  const fields = /struct Geometry \{(.*?)\}/s.exec(source)?.[1] ?? "";
  return Object.fromEntries(
    [...fields.matchAll(/^ +(?:pub )?(\w+): (.+),$/gm)].map(([, name = "", type = ""]) => [
      name,
      type,
    ]),
  );
}
