import { useMutation, useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { isLinkDown } from "../api/errors";
import type { Project, Task } from "../api/generated";
import { Button } from "../design/Button";
import { FilterField } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { clockTime } from "../design/time";
import { Dialog } from "../dialogs/Dialog";
import { closeDialog, openDialog } from "../dialogs/store";
import { onMachine } from "../machines/standing";
import { restoreTask } from "./actions";
import { useRestorableSpan } from "./closing";
import { restorableQuery } from "./queries";

const MOST_ON_PAGE = 5;
const MOST_IN_DIALOG = 50;

/** On a project's page: the last few of its tasks that can be restored. */
export function RecentlyClosed({ project }: { project: Project }) {
  const { data, error } = useQuery(restorableQuery);
  if (error && !isLinkDown(error))
    return <ErrorNotice title="Could not list the closed tasks" error={error} />;
  const tasks = data?.filter((task) => task.project === project.id) ?? [];
  if (tasks.length === 0) return null;
  return (
    <section className="page-section" aria-label="Recently closed">
      <h2>Recently closed</h2>
      <div className="card">
        {tasks.slice(0, MOST_ON_PAGE).map((task) => (
          <ClosedRow key={task.id} task={task} />
        ))}
        {tasks.length > MOST_ON_PAGE && (
          <button
            type="button"
            className="card-row hint"
            onClick={() => openDialog({ kind: "restore-task" })}
          >
            Show all
          </button>
        )}
      </div>
    </section>
  );
}

export function RestoreDialog({ projects }: { projects: Project[] }) {
  const { data, error } = useQuery(restorableQuery);
  const [query, setQuery] = useState("");
  const span = useRestorableSpan();
  const nameOf = ({ project, machine }: Task) =>
    onMachine(projects.find(({ id }) => id === project)?.name ?? "", machine);
  const wanted = query.trim().toLowerCase();
  const tasks = (data ?? []).filter((task) =>
    [task.name, task.branch, nameOf(task)].some((text) => text?.toLowerCase().includes(wanted)),
  );
  const hidden = tasks.length - MOST_IN_DIALOG;
  return (
    <Dialog
      wide
      title="Restore a closed task"
      description={`A removed worktree can be brought back as it was ${span}.`}
      error={error}
    >
      <FilterField label="Filter by name" data-default value={query} onChange={setQuery} />
      {data && (
        <div className="card">
          {tasks.slice(0, MOST_IN_DIALOG).map((task) => (
            <ClosedRow key={task.id} task={task} project={nameOf(task)} />
          ))}
          {hidden > 0 && <p className="card-row hint">{hidden} more. Type to narrow.</p>}
          {tasks.length === 0 && (
            <p className="nothing-found">
              {wanted ? "None matches." : "There is none to restore."}
            </p>
          )}
        </div>
      )}
    </Dialog>
  );
}

function ClosedRow({ task, project }: { task: Task; project?: string }) {
  const restore = useMutation({ mutationFn: () => restoreTask(task) });
  const details = [
    project,
    task.closed_at !== null && `Closed ${clockTime(task.closed_at)}`,
    task.restorable_until !== null && `Restorable until ${clockTime(task.restorable_until)}`,
  ];
  const onClick = () => {
    closeDialog();
    restore.mutate();
  };
  return (
    <div className="card-row task-summary" data-closed={task.id}>
      <History className="status-mark" />
      <span className="grow">
        <strong className="truncate">{task.name}</strong>
        <span className="hint truncate">{details.filter(Boolean).join(" · ")}</span>
      </span>
      <Button aria-label={`Restore ${task.name}`} disabled={restore.isPending} onClick={onClick}>
        Restore
      </Button>
    </div>
  );
}
