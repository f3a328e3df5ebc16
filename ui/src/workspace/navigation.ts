import type { Project, Session, Task } from "../api/generated";
import type { Selection } from "../layout/layout";
import { changeLayout, setProjectCollapsed, useLayout } from "../layout/store";
import { goToTab, rearrange } from "../panes/actions";
import { focusTab } from "../panes/arrangement";
import { tabsOf } from "../panes/tree";
import { tabOf } from "../sessions/tabs";
import { showView, uncoverPanes } from "../views/actions";
import { viewId } from "../views/views";
import { currentFacts, currentPlace, placeOf } from "./current";
import { focusPane } from "./focus";
import { stepFrom, stopsOf } from "./place";

function select(selection: Selection): void {
  changeLayout({ selection, gridOpen: false });
  focusPane();
}

export function showProject({ id }: Project): void {
  select({ kind: "project", id });
}

export function showTask({ id, project }: Task): void {
  setProjectCollapsed(project, false);
  select({ kind: "task", id, project });
}

/** Goes to an open session, in whichever task and pane, and gives it the keyboard. */
export function showSession(session: Session): void {
  const task = currentFacts()?.tasks.find(({ id }) => id === session.task);
  if (!task) return select({ kind: "session", id: session.id });
  const tab = tabOf(placeOf(task.id).tabs, session);
  if (tab) rearrange((arrangement) => focusTab(arrangement, tab), task.id);
  uncoverPanes(task.id);
  showTask(task);
}

export function showStop(stop: Task | Session): void {
  if ("worktree" in stop) showTask(stop);
  else showSession(stop);
}

/** Opens the grid of agents, or goes back to what it covers. */
export function toggleGrid(): void {
  changeLayout({ gridOpen: !useLayout.getState().gridOpen });
  focusPane();
}

export function stepTask(step: 1 | -1): void {
  const facts = currentFacts();
  const next = facts && stepFrom(stopsOf(facts), useLayout.getState().selection?.id, step);
  if (next) showStop(next);
}

/** Walks every tab of the task, from pane to pane and on to the review desk and the files. */
export function stepTab(step: 1 | -1): void {
  const { task, arrangement, views = [], view } = currentPlace() ?? {};
  const stops = [
    ...(arrangement ? tabsOf(arrangement.tree) : []).map((id) => ({ id, go: () => goToTab(id) })),
    ...views.map((each) => ({ id: viewId(each), go: () => task && showView(task.id, each) })),
  ];
  stepFrom(stops, view ? viewId(view) : arrangement?.focused, step)?.go();
}
