import { readFileSync } from "node:fs";
import { join } from "node:path";

import * as v from "valibot";

import { ROOT } from "../lib/folders.ts";
import { type Component, licenceTexts } from "./component.ts";

const Entry = v.object({
  version: v.optional(v.string()),
  license: v.optional(v.string(), ""),
  resolved: v.optional(v.string()),
  integrity: v.optional(v.string()),
  link: v.optional(v.boolean()),
  dev: v.optional(v.boolean()),
  devOptional: v.optional(v.boolean()),
  optional: v.optional(v.boolean()),
});
const Lock = v.object({ packages: v.record(v.string(), Entry) });
const Author = v.union([
  v.string(),
  v.pipe(
    v.object({ name: v.string() }),
    v.transform(({ name }) => name),
  ),
]);
const Manifest = v.object({ name: v.string(), author: v.optional(Author) });

/** Every package that is not Berth's own, with the folder that it is installed in. */
export function lockedPackages(lockFile: string) {
  return Object.entries(v.parse(Lock, JSON.parse(lockFile)).packages)
    .filter(([path, { link }]) => path.includes("node_modules/") && !link)
    .map(([path, entry]) => ({ path, ...entry }));
}

/**
 * All that the page depends on, fonts and icons included. Vite's own list of what it bundled
 * leaves out fonts and workers.
 */
export function npmPackages(): Component[] {
  return lockedPackages(readFileSync(join(ROOT, "package-lock.json"), "utf8"))
    .filter(({ dev, devOptional, optional }) => !dev && !devOptional && !optional)
    .map(({ path, version, license }) => {
      const folder = join(ROOT, path);
      const manifest = readFileSync(join(folder, "package.json"), "utf8");
      const { name, author } = v.parse(Manifest, JSON.parse(manifest));
      return {
        name: `${name} ${version}`,
        licence: license,
        source: `https://www.npmjs.com/package/${name}/v/${version}`,
        authors: author ? [author] : [],
        texts: licenceTexts(folder, 0),
      };
    });
}
