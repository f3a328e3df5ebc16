import { useQuery } from "@tanstack/react-query";
import {
  Bot,
  Columns2,
  ListChecks,
  MessageSquare,
  Network,
  Plus,
  Rows2,
  SquareTerminal,
} from "lucide-react";
import { useState } from "react";
import { SHELL } from "../agents/availability";
import { AGENT_VIEW, DELEGATES } from "../agents/views";
import type { Agent, AgentOptions, SessionView, Task } from "../api/generated";
import { agentsQuery, refresh } from "../api/queries";
import { MenuButton, type MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { useSettingsOn } from "../machines/settings";
import { startSession, startShell } from "./actions";
import { offerOf } from "./offer";

const lookAgain = () => void refresh(["agents"]);

export function NewSessionMenu({ task }: { task: Task }) {
  const { data, isPending } = useQuery(agentsQuery(task.machine));
  const agentItems = useAgentItems(task, data?.agents.filter(({ name }) => name !== SHELL) ?? []);
  const items: MenuItem[] = [
    {
      label: "New shell",
      icon: SquareTerminal,
      command: "session.new_shell",
      run: () => startShell(task),
    },
    {
      label: "Split right",
      icon: Columns2,
      command: "pane.split_right",
      run: () => startShell(task, "right"),
    },
    {
      label: "Split down",
      icon: Rows2,
      command: "pane.split_down",
      run: () => startShell(task, "down"),
    },
    ...agentItems,
    {
      label: "Agents",
      icon: ListChecks,
      note: isPending ? "Looking…" : undefined,
      startsGroup: true,
      run: () => openDialog({ kind: "agents", machine: task.machine }),
    },
  ];
  return <MenuButton label="New session" icon={Plus} items={items} onOpen={lookAgain} />;
}

/** The agents, and under them the switches that say how the next one is started. */
function useAgentItems(task: Task, agents: Agent[]): MenuItem[] {
  const [options, setOptions] = useState<AgentOptions>({});
  const byDefault = useSettingsOn(task.machine, ({ delegation }) => delegation.by_default);
  const { view: wanted, delegates = byDefault } = options;
  const starts = agents.map((agent, index): MenuItem => {
    const { view, note } = offerOf(agent, wanted);
    const run = () => {
      setOptions({});
      return startSession(task, {
        agent: agent.name,
        label: agent.label,
        options: { ...options, view: wanted && view },
      });
    };
    return { label: agent.label, icon: Bot, note, startsGroup: index === 0, run };
  });
  // With neither on, each agent has the view of its settings.
  const viewSwitch = (view: SessionView) => ({
    isSwitch: true,
    checked: wanted === view,
    run: () => setOptions({ ...options, view: wanted === view ? undefined : view }),
  });
  const switches: MenuItem[] = [
    {
      label: `Start in ${AGENT_VIEW}`,
      icon: MessageSquare,
      startsGroup: true,
      ...viewSwitch("agent"),
    },
    { label: "Start in a terminal", icon: SquareTerminal, ...viewSwitch("terminal") },
    {
      label: DELEGATES,
      icon: Network,
      isSwitch: true,
      checked: delegates,
      run: () => setOptions({ ...options, delegates: !delegates }),
    },
  ];
  return agents.length > 0 ? [...starts, ...switches] : [];
}
