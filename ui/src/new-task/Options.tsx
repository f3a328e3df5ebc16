import { noteOn, SHELL } from "../agents/availability";
import { viewOf } from "../agents/views";
import type { Agent, Agents, Project, ProjectFolder } from "../api/generated";
import { Choice, type Option, SelectField, TextField } from "../design/Form";
import { onMachine } from "../machines/standing";
import { chosenAgent, type Draft, mustRunInPlace } from "./draft";
import { Manner } from "./Manner";
import { AgentNote, describePlace } from "./notes";
import { FetchChoice, SourceFields } from "./Source";

interface FieldProps {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

interface OptionsProps extends FieldProps {
  projects: Project[];
  folder: ProjectFolder | undefined;
  agents: Agents | undefined;
  rivals: Agent[];
  machine: string | undefined;
}

export function Options(props: OptionsProps) {
  const { draft, edit, projects, folder, agents, rivals, machine } = props;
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
          options={projects.map(projectOption)}
          value={draft.project}
          onChange={(id) => edit({ project: id, start: "" })}
        />
        {!inPlace && <SourceFields {...{ draft, edit, folder }} />}
        <NameField {...{ draft, edit }} />
        {!inPlace && draft.source === "base" && <FetchChoice {...{ draft, edit, machine }} />}
      </div>
      <Choice
        type="checkbox"
        label="Run in the project's folder"
        hint={describePlace(folder, inPlace)}
        checked={inPlace}
        disabled={mustRunInPlace(folder)}
        onChange={(event) => edit({ inPlace: event.target.checked })}
      />
      {agent && agent.name !== SHELL && <Manner {...{ agent, draft, edit, machine }} />}
      {rivals.length > 0 && <OtherAgents {...{ draft, edit, rivals }} />}
      {agent && (
        <AgentNote
          agent={agent}
          view={viewOf(agent, draft.view)}
          hasPrompt={draft.prompt.trim() !== ""}
        />
      )}
    </>
  );
}

export function NameField({ draft, edit }: FieldProps) {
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

function projectOption({ id, name, path, machine }: Project): Option {
  return { value: id, label: onMachine(name, machine), note: path };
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
