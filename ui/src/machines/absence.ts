// What is on a machine that is not connected is only as it was last seen. It is marked here, once,
// so that no view takes it for current.

import type { Machine, Session } from "../api/generated";
import type { Status } from "../design/Status";

/** A project, a task or a session. */
export interface Located {
  machine?: string;
  /** Stands in for its status while its machine is not connected. */
  away?: Status;
}

export const awayOf = (item: Located | undefined) => item?.away;

export const isAway = (item: Located | undefined) => item?.away !== undefined;

const CONNECTING: Status = { tone: "away", word: "Connecting" };
const UNREACHABLE: Status = { tone: "away", word: "Unreachable" };
const OFFLINE: Status = { tone: "away", word: "Offline" };

function absenceOn(machine: Machine | undefined): Status | undefined {
  switch (machine?.state) {
    case "connected":
      return undefined;
    case "connecting":
      return CONNECTING;
    case "unreachable":
      return UNREACHABLE;
    default:
      return OFFLINE;
  }
}

/** Returns the same array if none of them is away. */
export function withAbsence<Item extends Located>(
  items: Item[],
  machines: Machine[],
  forget: (item: Item) => Item = (item) => item,
): Item[] {
  const absenceOf = ({ machine }: Item) =>
    machine === undefined ? undefined : absenceOn(machines.find(({ name }) => name === machine));
  if (!items.some(absenceOf)) return items;
  return items.map((item) => {
    const away = absenceOf(item);
    return away ? { ...forget(item), away } : item;
  });
}

/** It is not at work, waiting or asking, as far as anyone here can tell. */
export function withoutActivity(session: Session): Session {
  return {
    ...session,
    activity: {
      ...session.activity,
      state: "unknown",
      reason: `${session.machine} is not connected, so what this session does now is not known.`,
      detail: null,
      request: null,
      needs_user_since: null,
      snoozed_until: null,
      resets_at: null,
      continues_at: null,
      degraded: [],
    },
  };
}
