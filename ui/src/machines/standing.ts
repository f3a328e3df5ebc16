// How a machine stands, and the words for it.

import type { Machine } from "../api/generated";
import type { Status } from "../design/Status";

type State = Machine["state"];

export const STANDINGS: Record<State, Status> = {
  connected: { tone: "done", word: "Connected" },
  connecting: { tone: "changing", word: "Connecting" },
  installing: { tone: "changing", word: "Installing" },
  asking: { tone: "question", word: "Has a question" },
  needs_install: { tone: "install", word: "Not installed" },
  unreachable: { tone: "unreachable", word: "Unreachable" },
  refused: { tone: "failed", word: "Refused" },
  stopped: { tone: "quiet", word: "Stopped" },
};

export function headlineOf({ name, state }: Machine): string {
  return {
    connected: `${name} is connected`,
    connecting: `Connecting to ${name}…`,
    installing: `Installing Berth on ${name}…`,
    asking: `${name} needs an answer`,
    needs_install: `Berth is not installed on ${name}`,
    unreachable: `${name} is unreachable`,
    refused: `Could not connect to ${name}`,
    stopped: `Berth is stopped on ${name}`,
  }[state];
}

/** Connecting goes no further until the user has answered or consented. */
export const waitsForUser = ({ state }: Machine) => state === "asking" || state === "needs_install";

/** Only `machine.connect` or time would change it. */
export function isDown({ state }: Machine): boolean {
  return state === "unreachable" || state === "refused" || state === "stopped";
}

const MOST_URGENT_FIRST: State[] = ["asking", "refused", "unreachable", "needs_install"];

/** The machines that the user should hear of, the most urgent first. */
export function troubled(machines: Machine[]): Machine[] {
  return MOST_URGENT_FIRST.flatMap((urgent) => machines.filter(({ state }) => state === urgent));
}

/** Names the machine of something that is on another. */
export function onMachine(text: string, machine: string | undefined): string {
  return machine === undefined ? text : `${text} on ${machine}`;
}

/** As `scp` writes it, since two machines may have the same path. */
export function fullPath(path: string, machine: string | undefined): string {
  return machine === undefined ? path : `${machine}:${path}`;
}
