// In which view an agent runs, and what that needs.

import type { AcpProgram, Agent, SessionView } from "../api/generated";

export const AGENT_VIEW = "Agent view";
export const DELEGATES = "May start child tasks";

export function hasView({ has_terminal, agent_view }: Agent, view: SessionView): boolean {
  return view === "agent" ? Boolean(agent_view) : has_terminal;
}

/** The one that is wanted if it has that, or else its own. */
export function viewOf(agent: Agent, wanted: SessionView | undefined): SessionView {
  return wanted && hasView(agent, wanted) ? wanted : agent.view;
}

/** Agent view may be a program of its own, which is installed apart. */
export function programOf(agent: Agent, view: SessionView): AcpProgram {
  return (view === "agent" && agent.agent_view) || agent;
}

export function usableViews(agent: Agent): SessionView[] {
  return (["terminal", "agent"] as const).filter(
    (view) => hasView(agent, view) && programOf(agent, view).availability.state !== "not_installed",
  );
}
