import { useQuery } from "@tanstack/react-query";
import { Bot, Columns2, ListChecks, Plus, Rows2, SquareTerminal } from "lucide-react";
import { noteOn, SHELL } from "../agents/availability";
import type { Task } from "../api/generated";
import { agentsQuery, refresh } from "../api/queries";
import { MenuButton, type MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { startSession, startShell } from "./actions";

const lookAgain = () => void refresh(["agents"]);

export function NewSessionMenu({ task }: { task: Task }) {
  const { data, isPending } = useQuery(agentsQuery);
  const agents = data?.agents.filter(({ name }) => name !== SHELL) ?? [];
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
    ...agents.map((agent, index) => ({
      label: agent.label,
      icon: Bot,
      note: noteOn(agent),
      startsGroup: index === 0,
      run: () => startSession(task, { agent: agent.name, label: agent.label }),
    })),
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
