import { parseArgs } from "node:util";

import { linkPrograms } from "./packaging/mingw.ts";
import { buildTestExecutables } from "./wine/executables.ts";

const flag = { type: "boolean" } as const;
const { values } = parseArgs({ options: { debug: flag, "build-only": flag } });
buildTestExecutables();
linkPrograms(values.debug ? "debug" : "release");
