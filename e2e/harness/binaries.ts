import { join } from "node:path";

import { binariesFolder } from "../../scripts/lib/folders.ts";

export function binary(name: "berth" | "berth-desktop" | "berth-pty-host"): string {
  return join(binariesFolder(), name);
}
