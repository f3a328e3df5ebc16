import type { QueuedLaunch } from "../api/generated";
import type { Status } from "../design/Status";

export const QUEUED: Status = { tone: "queued", word: "Queued" };
const HALTED: Status = { tone: "stalled", word: "Halted" };

/** The place in the queue of a task, or of a session that is to be resumed. */
export function launchOf(launches: QueuedLaunch[], { id }: { id: string }) {
  return launches.find(({ subject }) => subject === id);
}

export function launchStatus(launch: QueuedLaunch | undefined): Status | undefined {
  return launch && (launch.is_halted ? HALTED : QUEUED);
}

export function waitsBecause({ because }: QueuedLaunch): string {
  return `It waits because ${because.replace(/\.$/, "")}.`;
}
