import type { Rewind, Turn, TurnKind, TurnOutcome } from "../api/generated";
import type { Status } from "../design/Status";

/** What to take back. Turn 0 is the task's beginning. */
export interface Step {
  task: string;
  turn: number;
  how: Rewind;
}

export const OUTCOMES: Record<TurnOutcome, Status> = {
  completed: { tone: "done", word: "Done" },
  interrupted: { tone: "interrupted", word: "Interrupted" },
  failed: { tone: "failed", word: "Failed" },
  rate_limited: { tone: "limited", word: "Rate-limited" },
  over_budget: { tone: "stalled", word: "Over budget" },
  token_limit: { tone: "limited", word: "Token limit" },
  turn_limit: { tone: "limited", word: "Step limit" },
  refused: { tone: "failed", word: "Refused" },
  cancelled: { tone: "quiet", word: "Cancelled" },
  unknown: { tone: "unknown", word: "Outcome unknown" },
};

const WITHOUT_PROMPT: Record<TurnKind, string> = {
  agent: "A turn with no prompt on record",
  marked: "Ended by you",
  restore: "Restored",
  revert: "Reverted",
  discard: "Discarded changes",
};

export const turnTitle = ({ prompt, kind }: Turn) => prompt?.trim() || WITHOUT_PROMPT[kind];

/** Only an agent's turn has one. */
export function turnStatus({ kind, end, ended_at }: Turn): Status | undefined {
  if (kind !== "agent") return undefined;
  return ended_at === null
    ? { tone: "working", word: "Working" }
    : OUTCOMES[end?.outcome ?? "unknown"];
}

export function describeStep({ turn, how }: Step) {
  if (how === "revert") {
    const lead = "Takes back what this turn changed, and keeps what came after it.";
    return { title: `Revert turn ${turn}`, verb: "Revert", done: `Reverted turn ${turn}`, lead };
  }
  const place = turn === 0 ? "the beginning" : `turn ${turn}`;
  const moment = turn === 0 ? "when the task began" : `at the end of turn ${turn}`;
  const lead = `Puts the files back as they were ${moment}.`;
  return { title: `Restore to ${place}`, verb: "Restore", done: `Restored to ${place}`, lead };
}
