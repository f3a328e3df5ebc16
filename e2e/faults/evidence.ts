// What a run that fails leaves behind.
import { join } from "node:path";

import { ROOT } from "../../scripts/lib/folders.ts";

export const EVIDENCE = join(ROOT, "e2e", "artifacts", "faults");
/** One line, with the fault and what did not hold. */
export const VERDICT = join(EVIDENCE, "verdict.txt");
