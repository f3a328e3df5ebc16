import { TriangleAlert } from "lucide-react";
import { hasNoAgent } from "../agents/availability";
import { AGENT_VIEW, programOf } from "../agents/views";
import type { Agent, ProjectFolder, SessionView } from "../api/generated";
import { Button } from "../design/Button";
import { Prose } from "../design/Prose";
import { providerAdvice } from "../machines/settings";
import { ADD_PROVIDER } from "../providers/open";

export function describePlace(folder: ProjectFolder | undefined, inPlace: boolean): string {
  if (folder?.kind === "plain") {
    return "This folder is not a git repository, so there can be no branch or worktree.";
  }
  if (folder?.kind === "no_commits") {
    return "This repository has no commit yet for a branch and worktree to start from.";
  }
  return inPlace
    ? "No branch or worktree: the agent edits your own checkout."
    : "Otherwise the task gets a branch and a worktree of its own.";
}

interface ProviderNoteProps {
  chosen: Agent | undefined;
  agents: Agent[];
  machine: string | undefined;
  onAdd: () => void;
}

export function ProviderNote({ chosen, agents, machine, onAdd }: ProviderNoteProps) {
  const own = agents.find(({ availability }) => availability.state === "needs_provider");
  if (!own || (own !== chosen && !hasNoAgent(agents))) return null;
  return (
    <div className="agent-note provider-note hint">
      <TriangleAlert />
      <span className="grow">
        {own === chosen
          ? `${own.label} needs a provider: an API key, or a model server of your own.`
          : `No agent is installed. ${own.label} needs only an API key or a model server.`}
        {machine && <Prose text={` ${providerAdvice(machine)}`} />}
      </span>
      {!machine && <Button onClick={onAdd}>{ADD_PROVIDER}</Button>}
    </div>
  );
}

interface NoteProps {
  agent: Agent;
  view: SessionView;
  hasPrompt: boolean;
}

export function AgentNote({ agent, view, hasPrompt }: NoteProps) {
  const { availability, install } = programOf(agent, view);
  const missing = availability.state === "not_installed";
  if (!missing && (view === "agent" || agent.takes_prompt || !hasPrompt)) return null;
  const subject = view === "agent" ? `${AGENT_VIEW} for ${agent.label}` : agent.label;
  return (
    <p className="agent-note hint">
      <TriangleAlert />
      <span className="selectable">
        {subject} {missing ? "is not installed." : "takes no prompt."}
        {missing && install && (
          <>
            {" Install it with "}
            <code>{install}</code>
          </>
        )}
      </span>
    </p>
  );
}
