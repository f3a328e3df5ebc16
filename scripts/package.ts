// Makes this platform's packages, or only the kinds that are named: `npm run package -- deb`. With
// BERTH_BINARIES set to a folder, the programs in it are used and nothing is built.
import { statSync } from "node:fs";

import { fail } from "./lib/failure.ts";
import { binariesFolder, packagesFolder } from "./lib/folders.ts";
import { buildRelease } from "./lib/release-build.ts";
import { packageAppImage } from "./packaging/appimage.ts";
import { updateSettings } from "./packaging/bundle-resources.ts";
import type { Job } from "./packaging/bundle.ts";
import { packageDeb, packageRpm } from "./packaging/linux.ts";
import { buildUniversal, packageDmg } from "./packaging/macos.ts";
import { buildForWindows, packageNsis } from "./packaging/nsis.ts";
import { packageTarball } from "./packaging/tarball.ts";

interface Kind {
  name: string;
  platform: NodeJS.Platform;
  /** Returns the files that it has made. */
  make: (job: Job) => string[];
  onlyIfNamed?: true;
}

const KINDS: Kind[] = [
  { name: "deb", platform: "linux", make: packageDeb },
  { name: "rpm", platform: "linux", make: packageRpm },
  { name: "tarball", platform: "linux", make: packageTarball },
  { name: "appimage", platform: "linux", make: packageAppImage, onlyIfNamed: true },
  { name: "nsis", platform: "win32", make: packageNsis },
  { name: "dmg", platform: "darwin", make: packageDmg },
];

/** Returns the folder that the programs are in. */
function buildPrograms(): string {
  if (process.platform === "darwin") return buildUniversal();
  if (process.platform === "win32") return buildForWindows();
  buildRelease();
  return binariesFolder();
}

function chosenKinds(names: string[]): Kind[] {
  const possible = KINDS.filter(({ platform }) => platform === process.platform);
  if (names.length === 0) return possible.filter(({ onlyIfNamed }) => !onlyIfNamed);
  const known = possible.map(({ name }) => name).join(", ");
  return names.map(
    (wanted) =>
      possible.find(({ name }) => name === wanted) ??
      fail(`This system cannot make "${wanted}". It can make: ${known}.`, 2),
  );
}

const kinds = chosenKinds(process.argv.slice(2));
// Before the build, so that a mistake costs no time.
const updates = updateSettings();
const binaries = process.env.BERTH_BINARIES ? binariesFolder() : buildPrograms();
// Every user must be able to read what is installed.
process.umask(0o022);
const job = { binaries, output: packagesFolder() };
const packages = kinds.flatMap(({ make }) => make(job));

console.log(`\nUpdates ${updates ? `come from ${updates.endpoint}` : "are off"}.`);
for (const file of packages) {
  console.log(`${(statSync(file).size / 1e6).toFixed(1).padStart(6)} MB  ${file}`);
}
