// The deb and the rpm. Each asks for the libraries that these very programs were linked with.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { run } from "../lib/command.ts";
import { fail } from "../lib/failure.ts";
import { ROOT } from "../lib/folders.ts";
import { requirePackages, TO_PACKAGE_DEB } from "../lib/system-packages.ts";
import { bundle, HEADLESS, stagingFolder, WINDOW, type Job } from "./bundle.ts";
import { writeShare, type Layout } from "./linux-share.ts";

const PROGRAMS = [WINDOW, ...HEADLESS];
/** Landing a task needs `git merge-tree --write-tree`. */
const GIT = "2.38";
/** Opens links in the browser. */
const RECOMMENDS = ["xdg-utils", "ca-certificates"];
const DEB_LIMIT_MB = 25;

export function packageDeb(job: Job): string[] {
  requirePackages(TO_PACKAGE_DEB);
  const share = stageShare(job, { zsh: "zsh/vendor-completions", licences: "doc/berth" });
  cpSync(join(ROOT, "packaging", "linux", "copyright"), join(share, "doc", "berth", "copyright"));
  const packages = bundleOne(job, "deb", share, {});
  for (const deb of packages) {
    finishDeb(deb, job.binaries);
    requireSmall(deb);
  }
  return packages;
}

export function packageRpm(job: Job): string[] {
  const share = stageShare(job, { zsh: "zsh/site-functions", licences: "licenses/berth" });
  // The bundler passes on names only. In brackets, rpm itself reads the version.
  const depends = [`(git-core >= ${GIT})`, ...rpmLibraries(job.binaries)];
  return bundleOne(job, "rpm", share, { depends });
}

function stageShare({ binaries }: Job, layout: Layout): string {
  const share = stagingFolder();
  writeShare(share, binaries, layout);
  const icons = {
    "scalable/apps/berth-desktop.svg": "icon.svg",
    "256x256/apps/berth-desktop.png": "128x128@2x.png",
  };
  for (const [place, icon] of Object.entries(icons)) {
    cpSync(join(ROOT, "src-tauri", "icons", icon), join(share, "icons", "hicolor", place));
  }
  return share;
}

function bundleOne(job: Job, kind: "deb" | "rpm", share: string, settings: object): string[] {
  const names = readdirSync(share, { recursive: true, encoding: "utf8" });
  const files = Object.fromEntries(
    names
      .filter((name) => statSync(join(share, name)).isFile())
      .map((name) => [`/usr/share/${name}`, join(share, name)]),
  );
  const linux = { [kind]: { files, recommends: RECOMMENDS, ...settings } };
  const configs = ["packaging/linux/tauri.json", { bundle: { linux } }];
  return bundle(job, { bundles: [kind], configs, licencesAsResources: false }).packages;
}

/**
 * The bundler gives each file the time of packaging, and adds libraries with no version to what
 * the deb depends on. So it leaves the deb uncompressed, and dpkg packs it again with both put right.
 */
function finishDeb(deb: string, binaries: string): void {
  // dpkg-shlibdeps runs only in what looks like a source package.
  const source = stagingFolder();
  const tree = join(source, "debian", "berth");
  mkdirSync(join(source, "debian"));
  writeFileSync(join(source, "debian", "control"), "");
  run(["dpkg-deb", "--raw-extract", deb, tree]);
  for (const name of PROGRAMS) {
    const { mtime } = statSync(join(binaries, name));
    utimesSync(join(tree, "usr", "bin", name), mtime, mtime);
  }
  const control = join(tree, "DEBIAN", "control");
  const depends = `Depends: git (>= 1:${GIT}), ${debianLibraries(source)}`;
  writeFileSync(control, readFileSync(control, "utf8").replace(/^Depends: .*/m, depends));
  run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, deb]);
}

function debianLibraries(cwd: string): string {
  const programs = PROGRAMS.map((name) => `debian/berth/usr/bin/${name}`);
  const variable = execFileSync("dpkg-shlibdeps", ["-O", ...programs], { cwd, encoding: "utf8" });
  return variable.trim().replace("shlibs:Depends=", "");
}

/** By file name and symbol version, as rpmbuild does: the same on every distribution. */
function rpmLibraries(binaries: string): string[] {
  const args = ["--private-headers", ...PROGRAMS.map((name) => join(binaries, name))];
  const headers = execFileSync("objdump", args, {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
  const needed = [...headers.matchAll(/^ +NEEDED +(\S+)$/gm)].map(([, file]) => `${file}()`);
  const versioned = [...headers.matchAll(/^ +required from (\S+):\n((?: +0x.*\n)+)/gm)].flatMap(
    ([, file, lines = ""]) => lines.match(/\S+$/gm)?.map((symbols) => `${file}(${symbols})`) ?? [],
  );
  return [...new Set([...needed, ...versioned])].map((library) => `${library}(64bit)`);
}

function requireSmall(deb: string): void {
  const megabytes = statSync(deb).size / 1e6;
  if (megabytes < DEB_LIMIT_MB) return;
  rmSync(deb);
  fail(
    `The deb came to ${megabytes.toFixed(1)} MB, and must stay under ${DEB_LIMIT_MB}. ` +
      "Check that these are release builds, and what has been added to them.",
  );
}
