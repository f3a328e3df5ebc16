// PSS as it would be with nothing else on the machine. The kernel's own figure falls by a third when
// another program loads WebKit, which would hide a leak or feign one.
import { readFileSync } from "node:fs";

import { sum } from "../sample.ts";

interface Footprint {
  /** The PSS of what no file backs. */
  own: number;
  /** Resident bytes, by file. */
  files: Map<string, number>;
}

const MAPPING = /^[\da-f]+-[\da-f]+ \S+ \S+ (\S+ \d+) *(.*)\n((?:[A-Z].*\n)+)/gm;

function footprint(pid: number): Footprint {
  const found: Footprint = { own: 0, files: new Map() };
  const smaps = readFileSync(`/proc/${pid}/smaps`, "utf8");
  for (const [, file = "", path = "", fields = ""] of smaps.matchAll(MAPPING)) {
    const bytes = (name: string) => Number(fields.match(`\n${name}: +(\\d+)`)?.[1]) * 1024;
    const isFile = path.startsWith("/") && !path.endsWith("(deleted)");
    found.own += bytes("SwapPss") + bytes(isFile ? "Anonymous" : "Pss");
    const resident = isFile ? bytes("Rss") - bytes("Anonymous") : 0;
    if (resident > 0) found.files.set(file, (found.files.get(file) ?? 0) + resident);
  }
  return found;
}

/** In bytes, by pid. A file counts once, as large as any of them has it, and they share that. */
export function pssAmong(pids: number[]): Map<number, { own: number; files: number }> {
  const footprints = new Map(pids.map((pid) => [pid, footprint(pid)]));
  const shareOf = ([file, resident]: [string, number]) => {
    const all = [...footprints.values()].map(({ files }) => files.get(file) ?? 0);
    return (resident * Math.max(...all)) / sum(all);
  };
  return new Map(
    [...footprints].map(([pid, { own, files }]) => [
      pid,
      { own, files: Math.round(sum([...files].map(shareOf))) },
    ]),
  );
}
