import { openDialog } from "../dialogs/store";
import { draftOf, type Spot, useJump } from "../editor/store";
import { changeLayout, useLayout } from "../layout/store";
import { foldSide } from "../side/store";
import { focusPane } from "../workspace/focus";
import { frontOf, NO_VIEWS, type View, viewId, type Views, withoutView, withView } from "./views";

const viewsOf = (task: string) => useLayout.getState().views[task] ?? NO_VIEWS;

function setViews(task: string, views: Views): void {
  const { [task]: _, ...others } = useLayout.getState().views;
  changeLayout({ views: views.tabs.length > 0 ? { ...others, [task]: views } : others });
}

/** Brings it in front of the task's panes, and gives it the keyboard. */
export function showView(task: string, view: View): void {
  const canGo = (other: View) => other.kind === "file" && !draftOf({ task, path: other.path });
  setViews(task, withView(viewsOf(task), view, canGo));
  foldSide();
  focusPane();
}

export function showFile(
  task: string,
  path: string,
  line?: number,
  within?: Omit<Spot, "line">,
): void {
  useJump.setState(line === undefined ? null : { task, path, line, ...within }, true);
  showView(task, { kind: "file", path });
}

/** The one in front comes first. */
export function filesWithTabs(task: string): string[] {
  const views = viewsOf(task);
  return [frontOf(views), ...views.tabs].flatMap((view) =>
    view?.kind === "file" ? view.path : [],
  );
}

export function useFileInFront(task: string): string | undefined {
  const view = useLayout(({ views }) => frontOf(views[task] ?? NO_VIEWS));
  return view?.kind === "file" ? view.path : undefined;
}

/** By default for the selected task. */
export function uncoverPanes(task = useLayout.getState().selection?.id): void {
  const { tabs, front } = task ? viewsOf(task) : NO_VIEWS;
  if (task && front) setViews(task, { tabs, front: null, last: front });
}

/** Goes to the panes, or from them to the view that last covered them. */
export function toggleViews(task: string): void {
  const { tabs, front, last } = viewsOf(task);
  const view = tabs.find((tab) => viewId(tab) === last) ?? tabs.at(-1);
  if (view && !front) return showView(task, view);
  uncoverPanes(task);
  focusPane();
}

export function askToCloseView(task: string, view: View): void {
  const file = view.kind === "file" && { task, path: view.path };
  if (file && draftOf(file)) openDialog({ kind: "unsaved", file });
  else closeView(task, view);
}

export function closeView(task: string, view: View): void {
  setViews(task, withoutView(viewsOf(task), view));
  focusPane();
}
