import "./tasks.css";
import { useMutation } from "@tanstack/react-query";
import { Archive, CircleDashed, FolderX } from "lucide-react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { CopyButton } from "../design/CopyButton";
import { Prose } from "../design/Prose";
import { Page } from "../workspace/Page";
import { askToCloseTask, cancelTask, restoreTask } from "./actions";
import { describeDamage } from "./damage";
import { keptBecause } from "./status";
import { Remedies } from "./TaskBanners";

export function CreatingPage({ task }: { task: Task }) {
  const cancel = useMutation({ mutationFn: () => cancelTask(task) });
  const doing = task.in_place ? "Starting its first session." : "Git is making its worktree.";
  return (
    <Page
      mark={<CircleDashed />}
      title={`Creating “${task.name}”…`}
      lead={`${doing} You can work elsewhere in the meantime.`}
    >
      {task.prompt && <blockquote className="task-prompt selectable">{task.prompt}</blockquote>}
      <div className="actions">
        <Button disabled={cancel.isPending} onClick={() => cancel.mutate()}>
          Cancel task
        </Button>
      </div>
    </Page>
  );
}

/** A closed task whose worktree is still on disk. */
export function KeptPage({ task }: { task: Task }) {
  const reopen = useMutation({ mutationFn: () => restoreTask(task) });
  return (
    <Page
      mark={<Archive />}
      title={task.name}
      lead={`This task is closed. ${task.kept ? keptBecause(task.kept) : ""}`}
    >
      <dl className="card">
        <Fact name="Worktree" value={task.worktree} />
        {task.branch && <Fact name="Branch" value={task.branch} />}
      </dl>
      <div className="actions">
        <Button disabled={reopen.isPending} onClick={() => reopen.mutate()}>
          Reopen task
        </Button>
        <Button onClick={() => askToCloseTask(task)}>Release worktree</Button>
      </div>
    </Page>
  );
}

/** A damaged task that has no session to show. */
export function DamagedPage({ task }: { task: Task }) {
  const { title = "", lines = [] } = describeDamage(task) ?? {};
  return (
    <Page mark={<FolderX />} title={title} lead={<Prose text={lines.join(" ")} />}>
      <div className="actions">
        <Remedies task={task} />
      </div>
    </Page>
  );
}

function Fact({ name, value }: { name: string; value: string }) {
  return (
    <div className="card-row task-fact">
      <dt className="hint">{name}</dt>
      <dd className="grow actions">
        <code className="grow selectable">{value}</code>
        <CopyButton label={`Copy the ${name.toLowerCase()}`} text={value} />
      </dd>
    </div>
  );
}
