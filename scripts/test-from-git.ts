// Installs and starts the commit that is checked out, from a git address, as the README says to.
// The arguments are for Node's test runner: `-- --test-name-pattern=cargo`.
import { run } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { nodeOnOwnDisplay } from "./lib/private-desktop.ts";
import { requireRust } from "./lib/rust-toolchain.ts";
import { requirePackages, TO_BUILD, TO_DRIVE_THE_WINDOW } from "./lib/system-packages.ts";

if (process.platform !== "linux") fail("This opens the window under Xvfb, so it needs Linux.");
requireRust();
requirePackages([...TO_BUILD, ...TO_DRIVE_THE_WINDOW]);
// The network stays, for cargo and npm. No agent runs.
const options = ["--test-reporter=spec", ...process.argv.slice(2)];
run(nodeOnOwnDisplay(process.execPath, [...options, "e2e/from-git/from-git.test.ts"]));
