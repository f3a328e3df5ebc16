// `npm run faults`: starts the run in a mount namespace of its own.
import { fileURLToPath } from "node:url";

import { succeeds } from "../../scripts/lib/command.ts";
import { requirePackages, TO_REACH_MACHINES } from "../../scripts/lib/system-packages.ts";
import { withOwnMounts } from "./disk.ts";

requirePackages(TO_REACH_MACHINES);
const play = fileURLToPath(new URL("play.ts", import.meta.url));
const node = [process.execPath, "--import", "tsx", play, ...process.argv.slice(2)];
process.exitCode = succeeds([...withOwnMounts(), ...node]) ? 0 : 1;
