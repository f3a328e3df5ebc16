import type { Agent, Agents, ApiError, CreateTask, Project, ProjectFolder } from "../api/generated";

/** What the user has typed and chosen in the new-task dialog. */
export interface Draft {
  id: string;
  project: string;
  prompt: string;
  /** Null leaves the choice to the core. */
  agent: string | null;
  base: string;
  name: string;
  inPlace: boolean;
  /** Why the last attempt to start it failed. */
  error?: ApiError;
}

/** The draft's agent if it still exists, or else the default. Undefined until the list is in. */
export function chosenAgent(draft: Draft, agents: Agents | undefined): Agent | undefined {
  const named = (wanted: string | null) => agents?.agents.find(({ name }) => name === wanted);
  return named(draft.agent) ?? named(agents?.default ?? null);
}

/** A worktree needs a commit to start from. Until the folder is known, the core decides. */
export function mustRunInPlace(folder: ProjectFolder | undefined): boolean {
  return folder !== undefined && folder.kind !== "repository";
}

export function toRequest(
  draft: Draft,
  project: Project,
  folder: ProjectFolder | undefined,
  agent: Agent | undefined,
): CreateTask {
  const inPlace = draft.inPlace || mustRunInPlace(folder);
  return {
    folder: project.path,
    in_place: inPlace,
    agent: agent?.name ?? draft.agent ?? undefined,
    prompt: draft.prompt.trim() || undefined,
    name: draft.name.trim() || undefined,
    base: (!inPlace && draft.base.trim()) || undefined,
  };
}
