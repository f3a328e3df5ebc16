// Everything that the palette can reach.

import {
  AppWindow,
  Bot,
  Columns2,
  Compass,
  FileDiff,
  File,
  Folder,
  GitBranch,
  type LucideIcon,
  Search,
  Server,
  Settings,
  SquareTerminal,
  SwatchBook,
  Terminal,
} from "lucide-react";
import { noteOn, SHELL } from "../agents/availability";
import { AGENT_VIEW, usableViews } from "../agents/views";
import type { Agent, SessionView } from "../api/generated";
import type { Command } from "../commands/command";
import type { Keymap } from "../commands/keymap";
import { commandsByGroup } from "../commands/registry";
import { actionHere } from "../commands/run";
import type { Shortcut } from "../commands/shortcuts";
import type { Status } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { isAway } from "../machines/absence";
import { showMachine } from "../machines/actions";
import { onMachine, STANDINGS } from "../machines/standing";
import { useMachines } from "../machines/store";
import { openSearch } from "../search/store";
import { startSession } from "../sessions/actions";
import { sessionStatus } from "../sessions/status";
import { changeSettingOrToast } from "../settings/current";
import { allFields, SECTIONS } from "../settings/fields";
import { taskStatus } from "../tasks/status";
import { switchToTheme } from "../theme/current";
import { MODES } from "../theme/modes";
import { THEMES } from "../theme/themes";
import { showProject, showSession, showTask } from "../workspace/navigation";
import type { Facts, Place } from "../workspace/place";
import type { Findable } from "./rank";

export interface Entry extends Findable {
  icon: LucideIcon;
  status?: Status;
  shortcut?: Shortcut;
  run: () => unknown;
}

const GROUP_ICONS: Record<Command["group"], LucideIcon> = {
  General: AppWindow,
  Projects: Folder,
  Machines: Server,
  Tasks: GitBranch,
  Agents: Bot,
  Files: File,
  Review: FileDiff,
  Sessions: SquareTerminal,
  Panes: Columns2,
  Navigation: Compass,
  Terminal,
};

const VIEWS: Record<SessionView, string> = { terminal: "a terminal", agent: AGENT_VIEW };

/** This machine's agents have settings here. Those of the task's machine can be started. */
interface KnownAgents {
  own?: Agent[];
  ofTask?: Agent[];
}

export function allEntries(
  facts: Facts,
  place: Place,
  agents: KnownAgents,
  keymap: Keymap,
): Entry[] {
  return [
    ...taskEntries(facts),
    ...commandEntries(place, keymap),
    ...agentEntries(place, agents.ofTask ?? []),
    ...sessionEntries(facts),
    ...projectEntries(facts),
    ...machineEntries(),
    ...themeEntries(),
    ...settingEntries(agents.own ?? []),
  ];
}

export function searchEntry(query: string): Entry {
  return {
    id: "search",
    section: "",
    label: `Search all sessions for “${query}”`,
    icon: Search,
    run: () => openSearch(query),
  };
}

function commandEntries(place: Place, { shortcuts }: Keymap): Entry[] {
  return commandsByGroup()
    .flatMap(({ members }) => members)
    .filter(([id, command]) => id !== "app.palette" && command.action(place))
    .map(([id, command]) => ({
      id: `command:${id}`,
      section: "Commands",
      label: command.name,
      keywords: id,
      icon: GROUP_ICONS[command.group],
      shortcut: shortcuts.get(id)?.[0],
      run: () => actionHere(command)?.(),
    }));
}

function agentEntries({ task }: Place, agents: Agent[]): Entry[] {
  if (task?.state !== "open" || isAway(task)) return [];
  const entry = (agent: Agent, view: SessionView): Entry => {
    const { name, label } = agent;
    const isUsual = view === agent.view;
    return {
      id: isUsual ? `agent:${name}` : `agent:${name}:${view}`,
      section: "Commands",
      label: `New ${label} session${isUsual ? "" : ` in ${VIEWS[view]}`}`,
      detail: noteOn(agent, view),
      icon: Bot,
      run: () => startSession(task, { agent: name, label, options: { view } }),
    };
  };
  return agents
    .filter(({ name }) => name !== SHELL)
    .flatMap((agent) => usableViews(agent).map((view) => entry(agent, view)));
}

function taskEntries({ projects, tasks, sessions }: Facts): Entry[] {
  return tasks.map((task) => ({
    id: `task:${task.id}`,
    section: "Tasks",
    label: task.name,
    detail: onMachine(projects.find(({ id }) => id === task.project)?.name ?? "", task.machine),
    keywords: task.branch ?? undefined,
    icon: GitBranch,
    status: taskStatus(task, sessions),
    run: () => showTask(task),
  }));
}

function sessionEntries({ tasks, sessions }: Facts): Entry[] {
  return sessions.map((session) => ({
    id: `session:${session.id}`,
    section: "Sessions",
    label: session.name,
    detail: onMachine(tasks.find(({ id }) => id === session.task)?.name ?? "", session.machine),
    icon: SquareTerminal,
    status: sessionStatus(session),
    run: () => showSession(session),
  }));
}

function projectEntries({ projects }: Facts): Entry[] {
  return projects.map((project) => ({
    id: `project:${project.id}`,
    section: "Projects",
    label: project.name,
    detail: onMachine("Project", project.machine),
    icon: Folder,
    run: () => showProject(project),
  }));
}

function machineEntries(): Entry[] {
  return useMachines.getState().map((machine) => ({
    id: `machine:${machine.name}`,
    section: "Machines",
    label: machine.name,
    detail: "Machine",
    icon: Server,
    status: STANDINGS[machine.state],
    run: () => showMachine(machine),
  }));
}

function themeEntries(): Entry[] {
  const modes = MODES.map(({ value, label, icon }) => ({
    id: `mode:${value}`,
    section: "Themes",
    label: `${label} mode`,
    keywords: "theme",
    icon,
    run: () => changeSettingOrToast(["appearance", "mode"], value),
  }));
  const themes = THEMES.map((theme) => ({
    id: `theme:${theme.name}`,
    section: "Themes",
    label: theme.label,
    detail: theme.scheme === "dark" ? "Dark theme" : "Light theme",
    icon: SwatchBook,
    run: () => switchToTheme(theme),
  }));
  return [...modes, ...themes];
}

function settingEntries(agents: Agent[]): Entry[] {
  const sections = SECTIONS.map((section) => ({
    id: `settings:${section}`,
    section: "Settings",
    label: `${section} settings`,
    icon: Settings,
    run: () => openDialog({ kind: "settings", section }),
  }));
  const fields = allFields(agents).map(({ key, label, section }) => ({
    id: `setting:${key.join(".")}`,
    section: "Settings",
    label,
    detail: `${section} settings`,
    keywords: key.join("."),
    icon: Settings,
    run: () => openDialog({ kind: "settings", section, field: label }),
  }));
  return [...sections, ...fields];
}
