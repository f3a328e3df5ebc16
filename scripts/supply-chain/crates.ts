import { execFileSync } from "node:child_process";
import { dirname } from "node:path";

import * as v from "valibot";

import { ROOT } from "../lib/folders.ts";
import { type Component, licenceTexts } from "./component.ts";
import { VENDORED } from "./vendored.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-pc-windows-msvc",
  "x86_64-pc-windows-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
];

const Crate = v.object({
  id: v.string(),
  name: v.string(),
  version: v.string(),
  license: v.nullable(v.string()),
  authors: v.array(v.string()),
  manifest_path: v.string(),
});
const Dependency = v.object({
  pkg: v.string(),
  dep_kinds: v.array(v.object({ kind: v.nullable(v.string()) })),
});
const Metadata = v.object({
  packages: v.array(Crate),
  workspace_members: v.array(v.string()),
  resolve: v.object({ nodes: v.array(v.object({ id: v.string(), deps: v.array(Dependency) })) }),
});

function metadata(): v.InferOutput<typeof Metadata> {
  const platforms = TARGETS.map((target) => `--filter-platform=${target}`);
  const args = ["metadata", "--locked", "--all-features", "--format-version=1", ...platforms];
  const json = execFileSync("cargo", args, { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
  return v.parse(Metadata, JSON.parse(json));
}

function componentsOf(crate: v.InferOutput<typeof Crate>): Component[] {
  const folder = dirname(crate.manifest_path);
  const name = `${crate.name} ${crate.version}`;
  const source = `https://crates.io/crates/${crate.name}/${crate.version}`;
  const vendored = VENDORED[crate.name];
  // Older crates write a choice with a slash.
  const licence = crate.license?.replaceAll(/ *\/ */g, " OR ") ?? "";
  const texts = licenceTexts(folder, vendored ? 0 : Infinity);
  const inside = (vendored?.(folder) ?? []).map((part) => {
    return { ...part, name: `${part.name}, in ${name}`, source, authors: [] };
  });
  return [{ name, licence, source, authors: crate.authors, texts }, ...inside];
}

/** Leaves out what only tests and build scripts use. */
export function crates(): Component[] {
  const { packages, workspace_members: own, resolve } = metadata();
  const dependencies = new Map(resolve.nodes.map(({ id, deps }) => [id, deps]));
  const linked = new Set(own);
  for (const id of linked) {
    for (const { pkg, dep_kinds } of dependencies.get(id) ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg);
    }
  }
  return packages.filter(({ id }) => linked.has(id) && !own.includes(id)).flatMap(componentsOf);
}
