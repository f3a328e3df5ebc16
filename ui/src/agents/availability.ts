import type { Agent, Availability, Session } from "../api/generated";
import type { Status } from "../design/Status";
import { programOf } from "./views";

/** The profile that runs the user's shell. */
export const SHELL = "shell";

/** Berth's own agent. */
export const BUILT_IN = "berth";

export const isAgent = ({ agent }: Pick<Session, "agent">) => agent !== null && agent !== SHELL;

export const AVAILABILITY: Record<Availability["state"], Status> = {
  installed: { tone: "done", word: "Installed" },
  not_installed: { tone: "quiet", word: "Not installed" },
  needs_provider: { tone: "sign_in", word: "Needs a provider" },
  unknown: { tone: "interrupted", word: "Unknown" },
};

export const isMissing = ({ state }: Availability) =>
  state === "not_installed" || state === "needs_provider";

/** Whether a shell is all that this user can start. */
export function hasNoAgent(agents: Agent[]): boolean {
  return agents.every(({ name, availability }) => name === SHELL || isMissing(availability));
}

export const LAUNCH_ONLY = "Launch only";

export const LAUNCH_ONLY_MEANS = "Berth starts it, and has no usage, receipts or resume for it.";

/** What a list of choices says beside an agent. */
export function noteOn(agent: Agent, view = agent.view): string | undefined {
  const { availability } = programOf(agent, view);
  if (isMissing(availability)) return AVAILABILITY[availability.state].word;
  return agent.launch_only && view !== "agent" && agent.name !== SHELL ? LAUNCH_ONLY : undefined;
}
