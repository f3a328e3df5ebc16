import { parseArgs } from "node:util";

import { linkPrograms } from "./packaging/mingw.ts";

const { values } = parseArgs({ options: { debug: { type: "boolean" } } });
linkPrograms(values.debug ? "debug" : "release");
