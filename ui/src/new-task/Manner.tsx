import { AGENT_VIEW, DELEGATES, viewOf } from "../agents/views";
import type { Agent } from "../api/generated";
import { Choice } from "../design/Form";
import { useSettingsOn } from "../machines/settings";
import type { Draft } from "./draft";

interface Props {
  agent: Agent;
  machine: string | undefined;
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

/** How the agent is run. */
export function Manner({ agent, machine, draft, edit }: Props) {
  const byDefault = useSettingsOn(machine, ({ delegation }) => delegation.by_default);
  return (
    <div className="task-options manner">
      {agent.agent_view && (
        <Choice
          type="checkbox"
          label={AGENT_VIEW}
          hint={agent.has_terminal ? "A conversation, and no terminal." : "It has no terminal."}
          checked={viewOf(agent, draft.view) === "agent"}
          disabled={!agent.has_terminal}
          onChange={(event) => edit({ view: event.target.checked ? "agent" : "terminal" })}
        />
      )}
      <Choice
        type="checkbox"
        label={DELEGATES}
        hint="It can hand work to other agents."
        checked={draft.delegates ?? byDefault}
        onChange={(event) => edit({ delegates: event.target.checked })}
      />
    </div>
  );
}
