// The small print about a machine.

import type { InstallSource, Machine } from "../api/generated";
import { clockTime } from "../design/time";
import { joinWords } from "../settings/words";
import type { ShownMachine } from "./store";

/** How it is reached. */
export function routeOf({ name, command }: Machine): string {
  return joinWords(command.length > 0 ? command : ["ssh", name]);
}

export function detailOf(machine: ShownMachine): string | undefined {
  switch (machine.state) {
    case "connected":
      return `Berth ${machine.release}${machine.upgrade ? ", older than this one" : ""}`;
    case "needs_install":
      return machine.offer.platform;
    case "unreachable":
      return `Since ${clockTime(machine.since)}, and ${machine.isRetrying ? "being tried now…" : "still being tried"}`;
    case "stopped":
      return "Shut down there, until you connect";
    default:
      return undefined;
  }
}

/** Where an install's programs come from, or nothing if a tarball must be named. */
export function sourceOf(source: InstallSource, tarball: string): string | undefined {
  if (tarball) return tarball;
  switch (source.kind) {
    case "own":
      return "This machine's own programs";
    case "download":
      return source.address;
    case "missing":
      return undefined;
  }
}
