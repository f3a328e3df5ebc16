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
import { noteOn, SHELL } from "../agents/availability";
import { AGENT_VIEW, DELEGATES, hasView } from "../agents/views";
import type { Agent, AgentOptions, Task } from "../api/generated";
import { agentsQuery, refresh } from "../api/queries";
import { MenuButton, type MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { useSettings } from "../settings/current";
import { startSession, startShell } from "./actions";

const lookAgain = () => void refresh(["agents"]);

export function NewSessionMenu({ task }: { task: Task }) {
  const { data, isPending } = useQuery(agentsQuery);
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
      run: () => openDialog({ kind: "agents" }),
    },
  ];
  return <MenuButton label="New session" icon={Plus} items={items} onOpen={lookAgain} />;
}

/** The agents, and under them the switches that say how one is started. */
function useAgentItems(task: Task, agents: Agent[]): MenuItem[] {
  const [options, setOptions] = useState<AgentOptions>({});
  const byDefault = useSettings(({ delegation }) => delegation.by_default);
  const { view, delegates = byDefault } = options;
  const starts = agents.map((agent, index): MenuItem => {
    const lacksView = view !== undefined && !hasView(agent, view);
    const own = lacksView ? { ...options, view: undefined } : options;
    return {
      label: agent.label,
      icon: Bot,
      note: lacksView ? "Terminal only" : noteOn(agent, view),
      startsGroup: index === 0,
      run: () => startSession(task, { agent: agent.name, label: agent.label, options: own }),
    };
  });
  const switches: MenuItem[] = [
    {
      label: AGENT_VIEW,
      icon: MessageSquare,
      isSwitch: true,
      checked: view === "agent",
      startsGroup: true,
      run: () => setOptions({ ...options, view: view ? undefined : "agent" }),
    },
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
