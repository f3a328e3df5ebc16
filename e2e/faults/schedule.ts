// Which faults a run meets, and in which order.
import type { Random } from "../../conformance/programs.ts";
import { CORRUPTIONS } from "./corruption.ts";
import type { Fault } from "./fault.ts";
import {
  BUILDER,
  CORE,
  CORE_AND_SUPERVISOR,
  EVERYTHING,
  HOST,
  TALKER,
  WEB_PROCESS,
  WINDOW,
} from "./kills.ts";
import { LINK_FAULTS } from "./link.ts";
import { REPOSITORY_AWAY } from "./repository.ts";
import { FULL_DISK, LOCKED_DATABASE } from "./storage.ts";

const KILLS_FOR_EACH_OTHER_FAULT = 12;

const times = (count: number, fault: Fault) => Array.from({ length: count }, () => fault);

/** Opening the window takes longer than all else, so it is killed least. */
const KILLS = [
  ...times(4, WINDOW),
  ...times(14, CORE),
  ...times(12, CORE_AND_SUPERVISOR),
  ...times(16, HOST),
  ...times(6, TALKER),
  ...BUILDER.flatMap((fault) => times(2, fault)),
  ...times(3, EVERYTHING),
  WEB_PROCESS,
];
const OTHERS = [
  ...times(2, FULL_DISK),
  ...times(2, LOCKED_DATABASE),
  ...times(2, REPOSITORY_AWAY),
  ...CORRUPTIONS,
];

export const EVERY_KIND = [...new Set([...KILLS, ...OTHERS, ...LINK_FAULTS])];

/** Deals as from a shuffled pack, so that no kind is left out by chance. */
function dealer(pack: Fault[], random: Random): () => Fault[] {
  let left: Fault[] = [];
  return () => {
    if (left.length === 0) left = [...pack];
    return left.splice(random.between(0, left.length - 1), 1);
  };
}

/** A shorter run is the start of a longer one with the same seed. */
export function schedule(kills: number, random: Random): Fault[] {
  const [kill, other] = [dealer(KILLS, random), dealer(OTHERS, random)];
  const link = dealer(LINK_FAULTS, random);
  return Array.from({ length: kills }).flatMap((_, index) =>
    (index + 1) % KILLS_FOR_EACH_OTHER_FAULT === 0 ? [...kill(), ...other(), ...link()] : kill(),
  );
}
