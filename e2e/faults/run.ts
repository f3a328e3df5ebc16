// `npm run faults`: starts the run in a mount namespace of its own.
import { fileURLToPath } from "node:url";

import { succeeds } from "../../scripts/lib/command.ts";
import { withOwnMounts } from "./disk.ts";

const play = fileURLToPath(new URL("play.ts", import.meta.url));
const node = [process.execPath, "--import", "tsx", play, ...process.argv.slice(2)];
process.exitCode = succeeds([...withOwnMounts(), ...node]) ? 0 : 1;
