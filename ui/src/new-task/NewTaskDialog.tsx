import "./new-task.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { noteOn } from "../agents/availability";
import type { Agent, Agents, Project, ProjectFolder } from "../api/generated";
import { agentsQuery, folderQuery } from "../api/queries";
import { Choice, type Option, SelectField, TextField } from "../design/Form";
import { Dialog } from "../dialogs/Dialog";
import { PromptField } from "../prompts/PromptField";
import { BaseField } from "./BaseField";
import { createEach, createTask } from "./create";
import { chosenAgent, type Draft, mustRunInPlace, rivalsOf, toRequest } from "./draft";
import { keepDraft } from "./drafts";
import { AgentNote, describePlace } from "./notes";

export function NewTaskDialog({ initial, projects }: { initial: Draft; projects: Project[] }) {
  const [draft, setDraft] = useState(initial);
  const [pending, setPending] = useState(false);
  const edit = (change: Partial<Draft>) => setDraft((before) => ({ ...before, ...change }));
  const agents = useQuery(agentsQuery).data;
  const { data: folder, error: folderError } = useQuery(folderQuery(draft.project));
  const project = projects.find(({ id }) => id === draft.project);
  const agent = chosenAgent(draft, agents);
  const inPlace = draft.inPlace || mustRunInPlace(folder);
  const rivals = inPlace ? [] : rivalsOf(agent, agents);
  const others = rivals.filter(({ name }) => draft.others.includes(name));
  const label = others.length > 0 ? `Start ${others.length + 1} tasks` : "Start task";

  const start = async () => {
    if (!project) return;
    const request = toRequest(draft, project, folder, agent);
    if (agent && others.length > 0) return createEach(draft, request, [agent, ...others]);
    setPending(true);
    edit({ error: await createTask(draft, request) });
    setPending(false);
  };
  const onDismiss = () => {
    if (!pending && draft.prompt.trim()) keepDraft({ ...draft, error: undefined });
  };
  return (
    <Dialog
      wide
      title={draft.fork ? "Fork into a new task" : "New task"}
      description={draft.fork && FORKING}
      error={draft.error ?? folderError}
      onDismiss={onDismiss}
      aside={<kbd>Enter to start · Shift+Enter for a new line</kbd>}
      submit={{ label, run: () => void start(), disabled: pending || !project }}
    >
      <PromptField
        label="Prompt"
        placeholder={draft.fork ? "What should the copy do next?" : "What should the agent do?"}
        // One stray key must not wipe a prompt that has just been given back.
        data-default={initial.error ? "append" : true}
        value={draft.prompt}
        onChange={(prompt) => edit({ prompt })}
      />
      {draft.fork ? (
        <NameField {...{ draft, edit }} />
      ) : (
        <Options {...{ draft, edit, projects, folder, agents, rivals }} />
      )}
    </Dialog>
  );
}

const FORKING =
  "A copy of the conversation goes on in a new worktree, from the same commit. Uncommitted changes stay where they are.";

interface FieldProps {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

interface OptionsProps extends FieldProps {
  projects: Project[];
  folder: ProjectFolder | undefined;
  agents: Agents | undefined;
  rivals: Agent[];
}

function Options({ draft, edit, projects, folder, agents, rivals }: OptionsProps) {
  const agent = chosenAgent(draft, agents);
  const inPlace = draft.inPlace || mustRunInPlace(folder);
  return (
    <>
      <div className="task-options">
        <SelectField
          label="Agent"
          options={agentOptions(agents, draft.agent)}
          value={agent?.name ?? draft.agent ?? ""}
          onChange={(name) => edit({ agent: name || null })}
        />
        <SelectField
          label="Project"
          options={projects.map(({ id, name, path }) => ({ value: id, label: name, note: path }))}
          value={draft.project}
          onChange={(id) => edit({ project: id, base: "" })}
        />
        <BaseField
          folder={folder}
          disabled={inPlace}
          value={draft.base}
          onChange={(base) => edit({ base })}
        />
        <NameField {...{ draft, edit }} />
      </div>
      <Choice
        type="checkbox"
        label="Run in the project's folder"
        hint={describePlace(folder, inPlace)}
        checked={inPlace}
        disabled={mustRunInPlace(folder)}
        onChange={(event) => edit({ inPlace: event.target.checked })}
      />
      {rivals.length > 0 && <OtherAgents {...{ draft, edit, rivals }} />}
      {agent && <AgentNote agent={agent} hasPrompt={draft.prompt.trim() !== ""} />}
    </>
  );
}

function NameField({ draft, edit }: FieldProps) {
  return (
    <TextField
      label="Name"
      placeholder="From the prompt"
      value={draft.name}
      onChange={(name) => edit({ name })}
    />
  );
}

function OtherAgents({ draft: { others }, edit, rivals }: FieldProps & { rivals: Agent[] }) {
  const label = "Also give it to, each in a task of its own";
  const toggle = (name: string, on: boolean) =>
    edit({ others: on ? [...others, name] : others.filter((other) => other !== name) });
  return (
    <div className="field" role="group" aria-label={label}>
      <span className="field-label">{label}</span>
      <div className="other-agents">
        {rivals.map((agent) => (
          <Choice
            key={agent.name}
            type="checkbox"
            label={agent.label}
            hint={noteOn(agent)}
            checked={others.includes(agent.name)}
            onChange={(event) => toggle(agent.name, event.target.checked)}
          />
        ))}
      </div>
    </div>
  );
}

/** The list can take many seconds to arrive, and a task can be started without it. */
function agentOptions(agents: Agents | undefined, last: string | null): Option[] {
  if (!agents) return [{ value: last ?? "", label: last ?? "Default", note: "Looking for more…" }];
  return agents.agents.map((agent) => ({
    value: agent.name,
    label: agent.label,
    note: noteOn(agent),
  }));
}
