import { changeLayout, useLayout } from "../layout/store";
import { foldSide } from "../side/store";
import { focusPane } from "../workspace/focus";
import { NO_VIEWS, type View, viewId, type Views, withoutView, withView } from "./views";

const viewsOf = (task: string) => useLayout.getState().views[task] ?? NO_VIEWS;

function setViews(task: string, views: Views): void {
  const { [task]: _, ...others } = useLayout.getState().views;
  changeLayout({ views: views.tabs.length > 0 ? { ...others, [task]: views } : others });
}

/** Brings it in front of the task's panes, and gives it the keyboard. */
export function showView(task: string, view: View): void {
  setViews(
    task,
    withView(viewsOf(task), view, ({ kind }) => kind === "file"),
  );
  foldSide();
  focusPane();
}

export function showReview(task: string): void {
  showView(task, { kind: "review" });
}

export function showFile(task: string, path: string, _line?: number): void {
  showView(task, { kind: "file", path });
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
  setViews(task, withoutView(viewsOf(task), view));
  focusPane();
}
