import { describeLimit, isInTurn, STATES } from "../activity/states";
import { BUILT_IN } from "../agents/availability";
import type { AgentState, Session } from "../api/generated";
import { Button } from "../design/Button";
import { Notice } from "../design/Notice";
import { StatusMark } from "../design/Status";
import { providerAdvice } from "../machines/settings";
import { openProviders } from "../providers/open";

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
export function Trouble({ session: { agent, status, activity, machine } }: { session: Session }) {
  const { state, reason, detail } = activity;
  if (status !== "running") {
    return detail && <p className="agent-last-words hint selectable">{detail}</p>;
  }
  if (!HELD_UP.includes(state)) return null;
  if (state === "needs_sign_in" && agent === BUILT_IN) return <ProviderWanted machine={machine} />;
  const lines = [reason, describeLimit(activity) ?? detail ?? ""];
  return <Notice tone="warning" title={STATES[state].word} lines={lines} />;
}

/** The turn's own row has the cause. */
function ProviderWanted({ machine }: Pick<Session, "machine">) {
  const lines = [
    machine
      ? providerAdvice(machine)
      : "Add or mend one in the settings, then send your message again.",
    "If its key is in a new variable, restart the session first.",
  ];
  return (
    <Notice tone="warning" title="Needs a provider and its key" lines={lines}>
      {!machine && <Button onClick={openProviders}>Open Providers</Button>}
    </Notice>
  );
}
