// Links Berth for Windows with mingw, and builds an installer, without Windows.
//   --debug  unoptimised and uncompressed, which is quicker
//   --built  compile nothing, and use what an earlier run has linked
import { statSync } from "node:fs";
import { parseArgs } from "node:util";

import { packagesFolder } from "./lib/folders.ts";
import { updateSettings } from "./packaging/bundle-resources.ts";
import { buildInstaller } from "./packaging/mingw-installer.ts";
import { linkedPrograms, linkPrograms } from "./packaging/mingw.ts";

const flag = { type: "boolean" } as const;
const { values } = parseArgs({ options: { debug: flag, built: flag } });
const profile = values.debug ? "debug" : "release";
// Before the build, so that a mistake costs no time.
const updates = updateSettings();
if (!values.built) linkPrograms(profile);
const job = { binaries: linkedPrograms(profile), output: packagesFolder() };
const installer = buildInstaller(job, { compressed: !values.debug });

console.log(`\nUpdates ${updates ? `come from ${updates.endpoint}` : "are off"}.`);
console.log(`${(statSync(installer).size / 1e6).toFixed(1).padStart(6)} MB  ${installer}`);
