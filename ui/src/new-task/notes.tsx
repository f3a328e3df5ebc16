import { TriangleAlert } from "lucide-react";
import type { Agent, ProjectFolder } from "../api/generated";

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

export function AgentNote({ agent, hasPrompt }: { agent: Agent; hasPrompt: boolean }) {
  const missing = agent.availability.state === "not_installed";
  if (!missing && (agent.takes_prompt || !hasPrompt)) return null;
  return (
    <p className="agent-note hint">
      <TriangleAlert />
      <span className="selectable">
        {agent.label} {missing ? "is not installed." : "takes no prompt."}
        {missing && agent.install && (
          <>
            {" Install it with "}
            <code>{agent.install}</code>
          </>
        )}
      </span>
    </p>
  );
}
