import type { AgentState, Session, TurnOutcome } from "../api/generated";
import type { Status } from "../design/Status";
import { sessionStatus } from "../sessions/status";
import { OUTCOMES } from "../turns/wording";

/** The outcomes that a state's own word would hide. */
const HIDDEN_BY: Partial<Record<AgentState, TurnOutcome[]>> = {
  failed: ["refused", "token_limit", "turn_limit"],
  idle: ["over_budget"],
};

export function inboxStatus(session: Session): Status {
  const { state, last_turn } = session.activity;
  const status = sessionStatus(session);
  if (session.status !== "running" || !last_turn) return status;
  const { outcome } = last_turn;
  return HIDDEN_BY[state]?.includes(outcome) ? { ...status, ...OUTCOMES[outcome] } : status;
}
