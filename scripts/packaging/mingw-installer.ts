// Builds packaging/windows/berth.nsi around programs that mingw has linked.
import { join } from "node:path";

import common from "../../packaging/tauri.json" with { type: "json" };
import { run } from "../lib/command.ts";
import { ROOT } from "../lib/folders.ts";
import { requirePackages, TO_PACKAGE_WINDOWS } from "../lib/system-packages.ts";
import { writeLicences, writeUpdateSettings } from "./bundle-resources.ts";
import {
  copyProgram,
  HEADLESS,
  type Job,
  placeFor,
  stagingFolder,
  version,
  WINDOW,
} from "./bundle.ts";

/** Microsoft's loader is a static library only for Microsoft's linker. */
export const PROGRAMS = [
  ...[WINDOW, ...HEADLESS].map((name) => `${name}.exe`),
  "WebView2Loader.dll",
];

/** Returns the installer. One that is not `compressed` is much quicker to make. */
export function buildInstaller(job: Job, { compressed }: { compressed: boolean }): string {
  requirePackages(TO_PACKAGE_WINDOWS);
  const files = stagingFolder();
  for (const name of PROGRAMS) copyProgram(join(job.binaries, name), join(files, name));
  writeLicences(files);
  writeUpdateSettings(files);
  const given = {
    VERSION: version(),
    PUBLISHER: common.bundle.publisher,
    ICON: join(ROOT, "src-tauri", "icons", "icon.ico"),
    FILES: files,
    OUTPUT: placeFor(job, `Berth_${version()}_x64-setup.exe`),
  };
  run([
    "makensis",
    "-V2",
    "-WX",
    compressed ? "-XSetCompressor /SOLID lzma" : "-XSetCompress off",
    ...Object.entries(given).map(([name, value]) => `-D${name}=${value}`),
    join(ROOT, "packaging", "windows", "berth.nsi"),
  ]);
  return given.OUTPUT;
}
