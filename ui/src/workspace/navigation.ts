import type { Project, Session, Task } from "../api/generated";
import { changeLayout, setActiveTab, setProjectCollapsed } from "../layout/store";
import { currentFacts, currentPlace } from "./current";
import { focusPane } from "./focus";
import { sessionsOf, stepFrom } from "./place";

export function showProject({ id }: Project): void {
  changeLayout({ selection: { kind: "project", id } });
  focusPane();
}

export function showTask({ id, project }: Task): void {
  setProjectCollapsed(project, false);
  changeLayout({ selection: { kind: "task", id, project } });
  focusPane();
}

/** Makes a session its task's front tab, or selects one that has no task. Moves no focus. */
export function bringForward({ id, task }: Session): void {
  if (task) setActiveTab(task, id);
  else changeLayout({ selection: { kind: "session", id } });
}

/** Goes to an open session, in whichever task, and gives it the keyboard. */
export function showSession(session: Session): void {
  const task = currentFacts()?.tasks.find(({ id }) => id === session.task);
  if (task) showTask(task);
  bringForward(session);
  focusPane();
}

/** Walks the sidebar's open tasks in order, then its sessions without a task. */
export function stepTask(step: 1 | -1): void {
  const facts = currentFacts();
  const place = currentPlace();
  if (!facts || !place) return;
  const tasks = facts.projects.flatMap(({ id }) =>
    facts.tasks.filter((task) => task.project === id && task.state !== "closed"),
  );
  const stops = [...tasks, ...sessionsOf(facts.sessions, null)];
  const next = stepFrom(stops, (place.task ?? place.session)?.id, step);
  if (!next) return;
  if ("worktree" in next) showTask(next);
  else showSession(next);
}

export function stepTab(step: 1 | -1): void {
  const place = currentPlace();
  const next = place && stepFrom(place.tabs, place.session?.id, step);
  if (next) showSession(next);
}
