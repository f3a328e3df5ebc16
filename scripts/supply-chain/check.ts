import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../lib/folders.ts";
import { inventory } from "./inventory.ts";
import { licenceProblems } from "./licences.ts";
import { crateSourceProblems, npmSourceProblems } from "./sources.ts";

/** Prints what is wrong with the dependencies' sources and licences. */
export function dependenciesPass(): boolean {
  const components = inventory();
  const problems = [
    ...crateSourceProblems(readFileSync(join(ROOT, "Cargo.lock"), "utf8")),
    ...npmSourceProblems(readFileSync(join(ROOT, "package-lock.json"), "utf8")),
    ...licenceProblems(components),
  ];
  console.log(problems.join("\n") || `All ${components.length} components have allowed licences.`);
  return problems.length === 0;
}
