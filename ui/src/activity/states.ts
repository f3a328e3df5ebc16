import type { Activity, AgentState, Party, TurnEnd, TurnOutcome } from "../api/generated";
import type { Status } from "../design/Status";
import { clockTime } from "../design/time";

export const STATES: Record<AgentState, Status> = {
  starting: { tone: "changing", word: "Starting" },
  idle: { tone: "idle", word: "Idle" },
  working: { tone: "working", word: "Working" },
  needs_approval: { tone: "approval", word: "Needs approval" },
  has_question: { tone: "question", word: "Has a question" },
  needs_sign_in: { tone: "sign_in", word: "Needs sign-in" },
  done: { tone: "done", word: "Done" },
  failed: { tone: "failed", word: "Failed" },
  rate_limited: { tone: "limited", word: "Rate-limited" },
  stalled: { tone: "stalled", word: "Stalled" },
  exited: { tone: "finished", word: "Exited" },
  unknown: { tone: "unknown", word: "Unknown" },
};

const IN_TURN: AgentState[] = ["working", "needs_approval", "has_question", "stalled"];

export const isInTurn = ({ state }: Activity) => IN_TURN.includes(state);

/** Undefined unless it is rate-limited. */
export function describeLimit({ state, resets_at, continues_at }: Activity): string | undefined {
  if (state !== "rate_limited") return undefined;
  if (continues_at !== null) return `Goes on by itself at ${clockTime(continues_at)}`;
  return resets_at === null ? "No reset time was given" : `Resets at ${clockTime(resets_at)}`;
}

const OUTCOMES: Record<TurnOutcome, string> = {
  completed: "Completed",
  interrupted: "Interrupted",
  failed: "Failed",
  rate_limited: "Hit a rate limit",
  over_budget: "Stopped by a budget",
  token_limit: "Cut off at the model's limit of tokens",
  turn_limit: "Stopped at the agent's limit of steps",
  refused: "Refused by the model",
  cancelled: "Cancelled",
  unknown: "Ended with an unknown outcome",
};

const PARTIES: Record<Party, string> = {
  user: "you",
  budget: "a budget",
  agent: "the agent",
  provider: "the model's provider",
  system: "the system",
};

export function describeTurn({ outcome, by }: TurnEnd): string {
  const what = OUTCOMES[outcome];
  if (by && outcome === "failed") return `${what} because of ${PARTIES[by]}`;
  return by && outcome === "interrupted" ? `${what} by ${PARTIES[by]}` : what;
}
