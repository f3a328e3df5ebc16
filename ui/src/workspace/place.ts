import { isAgent } from "../agents/availability";
import type { Project, Session, Task } from "../api/generated";
import type { Layout } from "../layout/layout";
import { type Arrangement, reconcile } from "../panes/arrangement";
import { sessionTabs } from "../sessions/tabs";
import { inTreeOrder } from "../tasks/family";
import { frontOf, type View } from "../views/views";

/** What the core has reported. */
export interface Facts {
  projects: Project[];
  tasks: Task[];
  sessions: Session[];
}

/** What the main area shows: the most specific of these. With none, the first-run screen. */
export interface Place {
  project?: Project;
  task?: Task;
  /** The session in front of the focused pane. */
  session?: Session;
  /** What each tab shows, by the id that it has in `arrangement`. */
  tabs: Map<string, Session>;
  /** Absent when there is no tab. */
  arrangement?: Arrangement;
  /** The review desk and the files that have a tab. */
  views?: View[];
  /** The one of those that covers the panes. */
  view?: View;
  /** The grid of agents covers the rest, so that no command reaches a task out of sight. */
  grid?: true;
}

export function sessionsOf(sessions: Session[], task: string | null): Session[] {
  return sessions
    .filter((session) => session.task === task)
    .toSorted((a, b) => a.position - b.position);
}

/** What the sidebar lists, in its order: open tasks, then the sessions without one. */
export function stopsOf({ projects, tasks, sessions }: Facts): (Task | Session)[] {
  const open = projects.flatMap(({ id }) =>
    inTreeOrder(tasks.filter((task) => task.project === id && task.state !== "closed")),
  );
  return [...open.map(({ task }) => task), ...sessionsOf(sessions, null)];
}

type Pointers = Pick<Layout, "selection" | "arrangements" | "gridOpen"> &
  Partial<Pick<Layout, "views">>;

/**
 * Finds what the layout points at. A task that has gone gives way to its project and never to
 * another task, whose agent would receive keys that were meant for the first.
 */
export function findPlace(
  { selection, arrangements, gridOpen, views }: Pointers,
  { projects, tasks, sessions }: Facts,
): Place {
  const projectId = selection?.kind === "task" ? selection.project : selection?.id;
  const project = projects.find(({ id }) => id === projectId) ?? projects[0];
  if (gridOpen) return { project, grid: true, tabs: new Map() };

  const selected = ({ id }: { id: string }) => id === selection?.id;
  const session = sessions.find(selected);
  if (session) return arranged([session]);

  const task = tasks.find(selected);
  if (!task) return { project, tabs: new Map() };
  const panes = arranged(sessionsOf(sessions, task.id), arrangements[task.id]);
  const open = task.state === "open" ? views?.[task.id] : undefined;
  return { project, task, ...panes, views: open?.tabs, view: open && frontOf(open) };
}

export function arranged(sessions: Session[], saved?: Arrangement): Place {
  const tabs = sessionTabs(sessions);
  const arrangement = reconcile(saved, [...tabs.keys()]);
  return { tabs, arrangement, session: arrangement && tabs.get(arrangement.focused) };
}

/** The item `step` away from the one with `id`, wrapping round; an end of the list without one. */
export function stepFrom<Item extends { id: string }>(
  items: Item[],
  id: string | undefined,
  step: 1 | -1,
): Item | undefined {
  const index = items.findIndex((item) => item.id === id);
  if (index < 0) return items.at(step > 0 ? 0 : -1);
  return items.at((index + step) % items.length);
}

/** Names a session by its task, and by itself too where the task has another agent. */
export function titleOf(session: Session, { tasks, sessions }: Facts): string {
  const task = tasks.find(({ id }) => id === session.task);
  if (!task) return session.name;
  const shared = sessions.some(
    (other) => other.task === task.id && other.id !== session.id && isAgent(other),
  );
  return shared ? `${task.name} › ${session.name}` : task.name;
}
