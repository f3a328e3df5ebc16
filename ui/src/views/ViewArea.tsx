import "./views.css";
import { lazy, Suspense } from "react";
import type { Task } from "../api/generated";
import { ReviewDesk } from "../review/ReviewDesk";
import { LaunchFailure } from "../sessions/SessionArea";
import { TabBar } from "../sessions/TabBar";
import type { Place } from "../workspace/place";
import { type View, viewId } from "./views";

const FileView = lazy(async () => ({ default: (await import("../editor/FileView")).FileView }));

/** Shows a view in place of the panes, which are then not mounted. It takes the keyboard itself. */
export function ViewArea({ place, task, view }: { place: Place; task: Task; view: View }) {
  const label = view.kind === "file" ? view.path : "Review";
  return (
    <>
      <div className="view-strip">
        <TabBar place={place} titled />
      </div>
      <LaunchFailure owner={task.id} />
      <div key={`${task.id} ${viewId(view)}`} className="view" role="tabpanel" aria-label={label}>
        <Suspense>
          {view.kind === "review" ? (
            <ReviewDesk task={task} />
          ) : (
            <FileView task={task.id} path={view.path} />
          )}
        </Suspense>
      </div>
    </>
  );
}
