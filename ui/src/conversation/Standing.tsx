import { describeLimit, isInTurn, STATES } from "../activity/states";
import type { AgentState, Session } from "../api/generated";
import { Notice } from "../design/Notice";
import { StatusMark } from "../design/Status";

/** Under the last item, while the agent is at it. */
export function Progress({ session: { status, activity } }: { session: Session }) {
  const isBusy = isInTurn(activity) || activity.state === "starting";
  if (status !== "running" || !isBusy || activity.request) return null;
  const { tone, word } = STATES[activity.state];
  return (
    <output className="item-line muted">
      <StatusMark tone={tone} />
      {tone === "working" || tone === "changing" ? `${word}…` : word}
    </output>
  );
}

/** A failed turn is not among them: its own row has the error. */
const HELD_UP: AgentState[] = ["needs_sign_in", "rate_limited", "stalled"];

/** Why the agent is not going on, where the conversation itself would not say. */
export function Trouble({ session: { status, activity } }: { session: Session }) {
  const { state, reason, detail } = activity;
  if (status !== "running") {
    return detail && <p className="agent-last-words hint selectable">{detail}</p>;
  }
  if (!HELD_UP.includes(state)) return null;
  const lines = [reason, describeLimit(activity) ?? detail ?? ""];
  return <Notice tone="warning" title={STATES[state].word} lines={lines} />;
}
