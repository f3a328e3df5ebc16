// Builds the release and runs Node with these arguments on a private desktop. With BERTH_BINARIES
// set to a folder, the programs in it are used and nothing is built.
import { succeeds } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { nodeOnPrivateDesktop } from "./lib/private-desktop.ts";
import { buildRelease } from "./lib/release-build.ts";
import { requirePackages, TO_DRIVE_THE_WINDOW } from "./lib/system-packages.ts";

if (process.platform !== "linux") fail("This drives the window under Xvfb, so it needs Linux.");
requirePackages(TO_DRIVE_THE_WINDOW);
if (!process.env.BERTH_BINARIES) buildRelease();
process.exitCode = succeeds(nodeOnPrivateDesktop(process.argv.slice(2))) ? 0 : 1;
