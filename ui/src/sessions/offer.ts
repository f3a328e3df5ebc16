import { noteOn } from "../agents/availability";
import { AGENT_VIEW, viewOf } from "../agents/views";
import type { Agent, SessionView } from "../api/generated";

const ONLY: Record<SessionView, string> = {
  terminal: "Terminal only",
  agent: `${AGENT_VIEW} only`,
};

/** The view that an agent would start in, and what a menu says beside it. */
export function offerOf(agent: Agent, wanted?: SessionView): { view: SessionView; note?: string } {
  const view = viewOf(agent, wanted);
  const note = noteOn(agent, view);
  if (wanted && view !== wanted) return { view, note: note ?? ONLY[view] };
  return { view, note: note ?? (view === "agent" ? AGENT_VIEW : undefined) };
}
