import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { succeeds, userEnvironment } from "./command.ts";
import { cacheFolder } from "./folders.ts";
import { hasProgram } from "./system-packages.ts";

/** actionlint checks the scripts in a workflow only if it finds shellcheck. */
const TOOLS = { actionlint: "1.7.12", shellcheck: "0.11.0" };

/** The PATH on which both tools are found: as it is, or with conda-forge's builds. */
function pathWithTools(): string | null {
  const { PATH = "" } = userEnvironment();
  const names = Object.keys(TOOLS);
  if (names.every(hasProgram)) return PATH;
  const prefix = join(cacheFolder(), `actionlint-${Object.values(TOOLS).join("-")}`);
  const packages = Object.entries(TOOLS).map(([name, version]) => `${name}=${version}`);
  const install = ["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge"];
  const isCached = names.every((name) => existsSync(join(prefix, "bin", name)));
  const isThere = isCached || (hasProgram("micromamba") && succeeds([...install, ...packages]));
  return isThere ? [join(prefix, "bin"), PATH].join(delimiter) : null;
}

export function workflowsPass(): boolean {
  const PATH = pathWithTools();
  if (PATH === null) console.error("Install actionlint and shellcheck, or micromamba to get them.");
  return PATH !== null && succeeds(["actionlint"], { PATH });
}
