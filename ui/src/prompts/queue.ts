// What is said about a session's prompts.

import { describeTurn } from "../activity/states";
import { SHELL } from "../agents/availability";
import type { Activity, Prompt, Session } from "../api/generated";
import type { Status } from "../design/Status";
import { clockTime } from "../design/time";
import { isAway } from "../machines/absence";

/** A shell would run a prompt as a command, unless an agent that was started in it reports. */
export function takesPrompts(session: Session): boolean {
  const { agent, status, activity } = session;
  if (isAway(session)) return false;
  if (status !== "running") return activity.conversation !== null;
  if (agent !== SHELL) return true;
  // A shell's own output or bell gives it these too, though never a turn.
  const guessed = ["working", "done"].includes(activity.state) && activity.last_turn === null;
  return activity.state !== "unknown" && !guessed;
}

export const isOver = ({ state }: Prompt) => state === "finished" || state === "cancelled";

export interface Summary {
  label: string;
  detail?: string;
  warns?: boolean;
}

/** The one thing most worth saying, or nothing. */
export function summarise(activity: Activity, prompts: Prompt[]): Summary | undefined {
  const doubted = prompts.filter(({ state }) => state === "in_doubt").length;
  const queued = activity.queued > 0 ? `${activity.queued} queued` : undefined;
  if (doubted > 0) return { label: `${doubted} in doubt`, detail: queued, warns: true };
  if (queued) return { label: queued, detail: activity.queue_waits_because ?? undefined };
  const under = prompts.findLast(({ state }) => state === "sent" || state === "running");
  return under && { label: under.state === "sent" ? "Prompt sent" : "Prompt received" };
}

/** What is known of a prompt, as its shape and a line. */
export function receiptOf(prompt: Pick<Prompt, "state" | "accepted_at" | "end">): Status {
  const { state, accepted_at, end } = prompt;
  const received = accepted_at !== null && `Received at ${clockTime(accepted_at)}`;
  switch (state) {
    case "queued":
      return { tone: "idle", word: "Queued" };
    case "sent":
      return { tone: "changing", word: "Sent, and not yet acknowledged" };
    case "running":
      return { tone: "working", word: received || "Received" };
    case "in_doubt":
      return {
        tone: "interrupted",
        word: `In doubt. ${end?.message ?? "It may or may not have arrived."}`,
      };
    case "cancelled":
      return { tone: "quiet", word: "Cancelled" };
    case "finished": {
      const word = [received, end && describeTurn(end)].filter(Boolean).join(" · ");
      if (end?.outcome === "completed") return { tone: "done", word };
      return { tone: end?.outcome === "failed" ? "failed" : "quiet", word };
    }
  }
}
