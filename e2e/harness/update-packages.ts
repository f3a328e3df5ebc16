// The next release as a package, and the system's means of installing one.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { type PackageKind, Prefix } from "./prefix.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";

/** Returns the package, and the checksums of the programs in it. */
export async function packageRelease(sandbox: Sandbox, kind: PackageKind, version: string) {
  const tree = new Prefix(sandbox, join(sandbox.home, "next"));
  tree.install(2, kind);
  const file = join(sandbox.home, "release", `Berth_${version}_${process.arch}.${kind}`);
  mkdirSync(join(file, ".."));
  // To the updater an AppImage is any one program.
  if (kind === "AppImage") copyFileSync(tree.window, file);
  else {
    const fields = `Package: berth\nVersion: ${version}\nArchitecture: all\n`;
    sandbox.write("next/DEBIAN/control", `${fields}Maintainer: Berth\nDescription: Berth\n`);
    await sandbox.run(findProgram("dpkg-deb"), ["--nocheck", "-Znone", "--build", tree.root, file]);
  }
  return { file, checksums: tree.checksums() };
}

/**
 * Has `pkexec dpkg -i FILE` install into the prefix, once ~/authorised exists. The other ways in
 * which the updater asks for privileges always refuse, so the system's own are never reached.
 */
export function standInForPrivileges(sandbox: Sandbox, { root }: Prefix): void {
  for (const name of ["tar", "diff", "dpkg-deb", "dpkg-split"])
    sandbox.link(name, findProgram(name));
  sandbox.write("dpkg/status", "");
  const confined = `--instdir='${root}' --admindir="$HOME/dpkg" --log="$HOME/dpkg.log"`;
  const dpkg = `'${findProgram("dpkg")}' ${confined} --force-not-root --force-bad-path`;
  const isAllowed = '[ -e ~/authorised ] && [ "$1" = dpkg ] || exit 126';
  sandbox.script("pkexec", `${isAllowed}\nshift\nexec ${dpkg} "$@"`);
  for (const name of ["zenity", "kdialog", "sudo"]) sandbox.script(name, "exit 1");
}
