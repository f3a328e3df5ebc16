import type { Agent, Availability } from "../api/generated";
import type { Status } from "../design/Status";

/** The profile that runs the user's shell. */
export const SHELL = "shell";

export const AVAILABILITY: Record<Availability["state"], Status> = {
  installed: { tone: "finished", word: "Installed" },
  not_installed: { tone: "quiet", word: "Not installed" },
  unknown: { tone: "interrupted", word: "Unknown" },
};

/** What a list of choices says beside an agent that is known to be missing. */
export function missingNote({ availability }: Agent): string | undefined {
  return availability.state === "not_installed" ? AVAILABILITY.not_installed.word : undefined;
}
