// Rewrites ui/src/api/generated.ts from the Rust types.
import { run } from "./lib/command.ts";
import { prepareToCompile } from "./lib/release-build.ts";

prepareToCompile();
run(["cargo", "test", "--locked", "--test", "typescript"], { BERTH_GENERATE: "1" });
