import "./new-task.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { isLinkDown } from "../api/errors";
import type { Project } from "../api/generated";
import { agentsQuery, folderQuery } from "../api/queries";
import { ErrorNotice } from "../design/Notice";
import { Dialog } from "../dialogs/Dialog";
import { PromptField } from "../prompts/PromptField";
import { openProviders } from "../providers/open";
import { Approval } from "../scripts/Approval";
import { scriptsQuery } from "../scripts/queries";
import { createEach, createTask } from "./create";
import { chosenAgent, type Draft, hasStart, mustRunInPlace, rivalsOf, toRequest } from "./draft";
import { keepDraft } from "./drafts";
import { ProviderNote } from "./notes";
import { NameField, Options } from "./Options";

export function NewTaskDialog({ initial, projects }: { initial: Draft; projects: Project[] }) {
  const [draft, setDraft] = useState(initial);
  const [pending, setPending] = useState(false);
  const edit = (change: Partial<Draft>) => setDraft((before) => ({ ...before, ...change }));
  const { data: folder, error: folderError } = useQuery(folderQuery(draft.project));
  const project = projects.find(({ id }) => id === draft.project);
  const machine = project?.machine;
  const agents = useQuery(agentsQuery(machine)).data;
  const agent = chosenAgent(draft, agents);
  const inPlace = draft.inPlace || mustRunInPlace(folder);
  // Only one worktree can have a branch checked out.
  const rivals = inPlace || draft.source !== "base" ? [] : rivalsOf(agent, agents);
  const ready = project && (inPlace || hasStart(draft));
  const others = rivals.filter(({ name }) => draft.others.includes(name));
  const label = others.length > 0 ? `Start ${others.length + 1} tasks` : "Start task";

  const start = async () => {
    if (!project) return;
    const request = toRequest(draft, project, folder, agent);
    if (agent && others.length > 0) return createEach(draft, request, [agent, ...others], machine);
    setPending(true);
    edit({ error: await createTask(draft, request, machine) });
    setPending(false);
  };
  const onDismiss = () => {
    if (!pending && draft.prompt.trim()) keepDraft({ ...draft, error: undefined });
  };
  const addProvider = () => {
    onDismiss();
    openProviders();
  };
  return (
    <Dialog
      wide
      title={draft.fork ? "Fork into a new task" : "New task"}
      description={draft.fork && FORKING}
      error={draft.error ?? folderError}
      onDismiss={onDismiss}
      aside={<kbd>Enter to start · Shift+Enter for a new line</kbd>}
      submit={{ label, run: () => void start(), disabled: pending || !ready }}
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
        <Options {...{ draft, edit, projects, folder, agents, rivals, machine }} />
      )}
      {agents && !draft.fork && (
        <ProviderNote chosen={agent} agents={agents.agents} machine={machine} onAdd={addProvider} />
      )}
      {project && !inPlace && <ProjectScripts key={project.id} project={project} />}
    </Dialog>
  );
}

function ProjectScripts({ project }: { project: Project }) {
  const { data, error } = useQuery(scriptsQuery({ folder: project.path }, project.machine));
  if (!error || isLinkDown(error)) return <Approval scripts={data} />;
  return <ErrorNotice tone="warning" title="The scripts could not be read" error={error} />;
}

const FORKING =
  "A copy of the conversation goes on in a new worktree, from the same commit. Uncommitted changes stay where they are.";
