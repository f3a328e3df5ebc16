// The settings that depend on which agents there are.

import { BUILT_IN, noteOn, SHELL } from "../agents/availability";
import { AGENT_VIEW } from "../agents/views";
import type { Agent } from "../api/generated";
import type { Field } from "./fields";

function defaultAgentField(agents: Agent[]): Field {
  const options = agents.map((agent) => ({
    value: agent.name,
    label: agent.label,
    note: noteOn(agent),
  }));
  return {
    key: ["default_agent"],
    read: (settings) => settings.default_agent,
    section: "Agents",
    label: "Default agent",
    hint: "For a new task that names none.",
    control: { kind: "choice", options: [{ value: "", label: "The first installed" }, ...options] },
  };
}

function argumentsField({ name, label }: Agent): Field {
  return {
    key: ["agents", name, "args"],
    read: ({ agents }) => agents[name]?.args ?? [],
    section: "Agents",
    label: `${label} arguments`,
    hint: "Added each time that it starts.",
    control: { kind: "words" },
  };
}

function hooksField({ name, label }: Agent): Field {
  return {
    key: ["agents", name, "hooks"],
    read: ({ agents }) => agents[name]?.hooks ?? true,
    section: "Agents",
    label: `${label} hooks`,
    hint: "Launch it with Berth's hooks. Without them, Berth knows less of what it does.",
    control: { kind: "switch" },
  };
}

function viewField({ name, label }: Agent): Field {
  const options = [
    { value: "terminal", label: "Terminal" },
    { value: "agent", label: AGENT_VIEW },
  ];
  return {
    key: ["agents", name, "view"],
    read: ({ agents }) => agents[name]?.view ?? "terminal",
    section: "Agents",
    label: `${label} view`,
    hint: "The one that it starts in, unless you choose the other.",
    control: { kind: "choice", options },
  };
}

function likeField({ name, label }: Agent, originals: Agent[]): Field {
  const options = originals.map((agent) => ({ value: agent.name, label: agent.label }));
  return {
    key: ["agents", name, "like"],
    read: ({ agents }) => agents[name]?.like ?? null,
    section: "Agents",
    label: `${label} is like`,
    hint: "The built-in agent that it is a copy of, as for a second account or a wrapper script.",
    control: { kind: "choice", options: [{ value: "", label: "No other" }, ...options] },
  };
}

export function agentFields(agents: Agent[]): Field[] {
  const profiles = agents.filter(({ name }) => name !== SHELL && name !== BUILT_IN);
  const originals = profiles.filter(({ built_in }) => built_in);
  const ownFields = (agent: Agent) => [
    argumentsField(agent),
    ...(agent.has_terminal && agent.agent_view ? [viewField(agent)] : []),
    ...(agent.built_in ? [] : [likeField(agent, originals)]),
    ...(agent.launch_only ? [] : [hooksField(agent)]),
  ];
  return [defaultAgentField(agents), ...profiles.flatMap(ownFields)];
}
