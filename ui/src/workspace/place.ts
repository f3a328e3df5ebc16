import type { Project, Session, Task } from "../api/generated";
import type { Layout } from "../layout/layout";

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
  /** The tab in front, or a session that belongs to no task. */
  session?: Session;
  tabs: Session[];
}

export function sessionsOf(sessions: Session[], task: string | null): Session[] {
  return sessions
    .filter((session) => session.task === task)
    .toSorted((a, b) => a.position - b.position);
}

/**
 * Finds what the layout points at. A task that has gone gives way to its project and never to
 * another task, whose agent would receive keys that were meant for the first.
 */
export function findPlace(
  { selection, activeTabs }: Pick<Layout, "selection" | "activeTabs">,
  { projects, tasks, sessions }: Facts,
): Place {
  const selected = ({ id }: { id: string }) => id === selection?.id;
  const session = sessions.find(selected);
  if (session) return { session, tabs: [session] };

  const projectId = selection?.kind === "task" ? selection.project : selection?.id;
  const project = projects.find(({ id }) => id === projectId) ?? projects[0];
  const task = tasks.find(selected);
  if (!task) return { project, tabs: [] };

  const tabs = sessionsOf(sessions, task.id);
  const inFront = tabs.find(({ id }) => id === activeTabs[task.id]) ?? tabs[0];
  return { project, task, tabs, session: inFront };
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
