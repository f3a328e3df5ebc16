import { TriangleAlert } from "lucide-react";
import { AGENT_VIEW, programOf } from "../agents/views";
import type { Agent, ProjectFolder, SessionView } from "../api/generated";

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
