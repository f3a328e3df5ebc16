import "./new-task.css";
import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { missingNote } from "../agents/availability";
import type { Agents, Project } from "../api/generated";
import { agentsQuery, folderQuery } from "../api/queries";
import { Choice, type Option, SelectField, TextField } from "../design/Form";
import { Dialog } from "../dialogs/Dialog";
import { BaseField } from "./BaseField";
import { createTask } from "./create";
import { chosenAgent, type Draft, mustRunInPlace, toRequest } from "./draft";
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

  const start = async () => {
    if (!project) return;
    setPending(true);
    edit({ error: await createTask(draft, toRequest(draft, project, folder, agent)) });
    setPending(false);
  };
  const onDismiss = () => {
    if (!pending && draft.prompt.trim()) keepDraft({ ...draft, error: undefined });
  };
  return (
    <Dialog
      wide
      title="New task"
      error={draft.error ?? folderError}
      onDismiss={onDismiss}
      aside={<kbd>Enter to start · Shift+Enter for a new line</kbd>}
      submit={{ label: "Start task", run: () => void start(), disabled: pending || !project }}
    >
      <textarea
        className="input prompt"
        aria-label="Prompt"
        placeholder="What should the agent do?"
        // One stray key must not wipe a prompt that has just been given back.
        data-default={initial.error ? "append" : true}
        value={draft.prompt}
        onChange={(event) => edit({ prompt: event.target.value })}
        onKeyDown={submitOnEnter}
      />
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
        <TextField
          label="Name"
          placeholder="From the prompt"
          value={draft.name}
          onChange={(name) => edit({ name })}
        />
      </div>
      <Choice
        type="checkbox"
        label="Run in the project's folder"
        hint={describePlace(folder, inPlace)}
        checked={inPlace}
        disabled={mustRunInPlace(folder)}
        onChange={(event) => edit({ inPlace: event.target.checked })}
      />
      {agent && <AgentNote agent={agent} hasPrompt={draft.prompt.trim() !== ""} />}
    </Dialog>
  );
}

/** The list can take many seconds to arrive, and a task can be started without it. */
function agentOptions(agents: Agents | undefined, last: string | null): Option[] {
  if (!agents) return [{ value: last ?? "", label: last ?? "Default", note: "Looking for more…" }];
  return agents.agents.map((agent) => ({
    value: agent.name,
    label: agent.label,
    note: missingNote(agent),
  }));
}

/** WebKit sends the Enter that confirms an input method's text after composing ends, as key 229. */
const COMPOSING = 229;

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const composing = event.nativeEvent.isComposing || event.nativeEvent.keyCode === COMPOSING;
  if (event.key !== "Enter" || event.shiftKey || composing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
