// Runs every check, or only the steps that are named: `npm test -- lint e2e`.
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { npm, succeeds } from "./lib/command.ts";
import { fail } from "./lib/failure.ts";
import { ROOT } from "./lib/folders.ts";
import { prepareToCompile } from "./lib/release-build.ts";
import { requireComponent } from "./lib/rust-toolchain.ts";
import { runSteps, type Step } from "./lib/steps.ts";
import {
  IS_DEBIAN,
  requirePackages,
  TO_BUILD,
  TO_DRIVE_THE_WINDOW,
  TO_REACH_MACHINES,
  TO_REPLAY_RELEASES,
  TO_TEST_PACKAGES,
  TO_TEST_RUST,
  type SystemPackage,
} from "./lib/system-packages.ts";
import { workflowsPass } from "./lib/workflows.ts";
import { dependenciesPass } from "./supply-chain/check.ts";

interface Check extends Step {
  needs: SystemPackage[];
}

function script(name: string, args: string[], needs: SystemPackage[] = []): Check {
  return { name, needs, passes: () => succeeds(npm("run", "--silent", ...args)) };
}

function cargo(name: string, args: string[], needs: SystemPackage[] = []): Check {
  const passes = () => {
    prepareToCompile();
    if (name === "rustfmt" || name === "clippy") requireComponent(name);
    return succeeds(["cargo", ...args]);
  };
  return { name, needs: [...TO_BUILD, ...needs], passes };
}

/** Node 20 expands no patterns, and neither does Windows' shell. */
function nodeTests(...folders: string[]): string[] {
  const files = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((file) => file.endsWith(".test.ts"))
      .map((file) => join(folder, file)),
  );
  return ["--test", "--test-concurrency=1", "--test-reporter=spec", ...files];
}

function passInNode(...folders: string[]): boolean {
  return succeeds([process.execPath, "--import", "tsx", ...nodeTests(...folders)]);
}

const TO_RUN_E2E = [...TO_DRIVE_THE_WINDOW, ...TO_REACH_MACHINES];
const E2E = IS_DEBIAN
  ? script(
      "e2e",
      ["on-installed", "--", ...nodeTests("e2e", "e2e/installed")],
      [...TO_RUN_E2E, ...TO_TEST_PACKAGES],
    )
  : script("e2e", ["on-desktop", "--", ...nodeTests("e2e")], TO_RUN_E2E);
const COMPATIBILITY: Check = {
  name: "compatibility",
  needs: TO_REPLAY_RELEASES,
  passes: () => passInNode("compatibility"),
};
const SOAK = script("soak", ["soak", "--", "--short"], TO_DRIVE_THE_WINDOW);
const PORTABLE: Check =
  process.platform === "linux"
    ? script("portable", ["on-desktop", "--", ...nodeTests("e2e/portable")], TO_DRIVE_THE_WINDOW)
    : { name: "portable", needs: [], passes: () => passInNode("e2e/portable") };
const CHECKS: Check[] = [
  cargo("rustfmt", ["fmt", "--all", "--check"]),
  cargo("clippy", ["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]),
  script("lint", ["lint"]),
  script("format", ["format:check"]),
  script("types", ["typecheck"]),
  { name: "licences", needs: [], passes: dependenciesPass },
  ...(process.platform === "linux"
    ? [{ name: "workflows", needs: [], passes: workflowsPass }]
    : []),
  cargo("rust", ["test", "--locked", "--no-fail-fast"], TO_TEST_RUST),
  {
    name: "conformance",
    needs: TO_BUILD,
    passes: () => {
      prepareToCompile();
      return passInNode("conformance");
    },
  },
  script("ui", ["test", "-w", "ui"]),
  {
    name: "tools",
    needs: [],
    passes: () =>
      passInNode(
        "scripts/lib",
        "scripts/packaging",
        "scripts/supply-chain",
        "bench",
        "e2e/model",
        "e2e/soak",
      ),
  },
  script("build", ["build"], TO_BUILD),
  PORTABLE,
  ...(process.platform === "linux" ? [COMPATIBILITY, E2E, SOAK] : []),
];

const names = process.argv.slice(2);
const known = CHECKS.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown) fail(`There is no step "${unknown}". The steps are: ${known.join(", ")}.`, 2);

const chosen = CHECKS.filter(({ name }) => names.length === 0 || names.includes(name));
requirePackages(chosen.flatMap(({ needs }) => needs));
runSteps(chosen);
if (!CHECKS.includes(E2E)) console.log("The end-to-end tests were not run: they need Linux.");
else if (!IS_DEBIAN) console.log("The packages were not tested: that needs Debian or Ubuntu.");
