import { resolve } from "node:path";

import { builtProgram } from "../../scripts/lib/folders.ts";

/** From the release build, or from the folder that BERTH_BINARIES names. */
export function binary(name: "berth" | "berth-desktop" | "berth-pty-host"): string {
  const folder = process.env.BERTH_BINARIES;
  return folder ? resolve(folder, name) : builtProgram("release", name);
}
