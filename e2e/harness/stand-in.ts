import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { findProgram, type Sandbox } from "./sandbox.ts";

/** Puts `stand-in.sh` in the place of the agent "claude". It runs `additions` as it starts. */
export function installStandIn(sandbox: Sandbox, additions = ""): void {
  const script = readFileSync(new URL("stand-in.sh", import.meta.url), "utf8");
  sandbox.write(".local/bin/claude", `#!${findProgram("bash")}\n${script}`, 0o755);
  sandbox.write("stand-in.rc", additions);
  mkdirSync(join(sandbox.home, "transcripts"), { recursive: true });
}
