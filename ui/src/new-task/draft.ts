import { isMissing } from "../agents/availability";
import { viewOf } from "../agents/views";
import type {
  Agent,
  AgentOptions,
  Agents,
  ApiError,
  CreateTask,
  Project,
  ProjectFolder,
  SessionView,
} from "../api/generated";

export type Source = "base" | "branch" | "pull_request";

/** What the user has typed and chosen in the new-task dialog. */
export interface Draft {
  id: string;
  project: string;
  prompt: string;
  /** Null leaves the choice to the core. */
  agent: string | null;
  /** Further agents, each of which gets the same prompt in a task of its own. */
  others: string[];
  /** Absent, the settings decide. */
  view?: SessionView;
  delegates?: boolean;
  /** The session whose conversation the task goes on with. It decides the agent and the base. */
  fork?: string;
  source: Source;
  /** The base, the branch or the pull request, as typed. */
  start: string;
  /** Absent, the settings decide. */
  fetch?: boolean;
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
  const common = {
    folder: project.path,
    prompt: draft.prompt.trim() || undefined,
    name: draft.name.trim() || undefined,
  };
  if (draft.fork) return { ...common, fork: draft.fork };
  const inPlace = draft.inPlace || mustRunInPlace(folder);
  return {
    ...common,
    in_place: inPlace,
    agent: agent?.name ?? draft.agent ?? undefined,
    options: optionsFor(agent, draft),
    ...(inPlace ? {} : startOf(draft)),
  };
}

/** An agent that lacks the view runs in its own. */
function optionsFor(agent: Agent | undefined, { view, delegates }: AgentOptions = {}) {
  if (view === undefined && delegates === undefined) return undefined;
  return { view: agent && view ? viewOf(agent, view) : view, delegates };
}

function startOf({ source, start, fetch }: Draft): Partial<CreateTask> {
  switch (source) {
    case "base":
      return { base: start.trim() || undefined, fetch };
    case "branch":
      return { branch: start.trim() };
    case "pull_request":
      return { pull_request: pullRequestIn(start) };
  }
}

export function pullRequestIn(text: string): number | undefined {
  const digits = /^#?([1-9]\d{0,8})$/.exec(text.trim())?.[1];
  return digits ? Number(digits) : undefined;
}

/** Only a base has a default. */
export function hasStart({ source, start }: Draft): boolean {
  if (source === "pull_request") return pullRequestIn(start) !== undefined;
  return source === "base" || start.trim() !== "";
}

/** The agents that could be given the same prompt as `chosen`. */
export function rivalsOf(chosen: Agent | undefined, agents: Agents | undefined): Agent[] {
  const able = ({ takes_prompt, availability }: Agent) => takes_prompt && !isMissing(availability);
  return agents?.agents.filter((agent) => agent !== chosen && able(agent)) ?? [];
}

const NAME_WORDS = 5;
const NAME_CHARACTERS = 36;

/** The agent comes first in the name, where a narrow sidebar still tells the tasks apart. */
export function requestFor(agent: Agent, request: CreateTask): CreateTask {
  const words = request.prompt?.split(/\s+/, NAME_WORDS).join(" ") ?? "";
  const subject = request.name ?? Array.from(words).slice(0, NAME_CHARACTERS).join("").trim();
  const name = subject ? `${agent.name}: ${subject}` : undefined;
  return { ...request, agent: agent.name, name, options: optionsFor(agent, request.options) };
}
