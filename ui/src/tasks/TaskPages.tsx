import "./tasks.css";
import { useMutation } from "@tanstack/react-query";
import { Archive, CircleDashed } from "lucide-react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { CopyButton } from "../design/CopyButton";
import { Page } from "../workspace/Page";
import { cancelTask, closeTask } from "./actions";
import { keptBecause } from "./status";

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
  const remove = useMutation({ mutationFn: () => closeTask(task, false) });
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
      {task.kept?.by_user === false && (
        <div className="actions">
          <Button disabled={remove.isPending} onClick={() => remove.mutate()}>
            Try removing again
          </Button>
          <span className="hint">It goes only once nothing in it would be lost.</span>
        </div>
      )}
    </Page>
  );
}

function Fact({ name, value }: { name: string; value: string }) {
  return (
    <div className="card-row task-fact">
      <dt className="hint">{name}</dt>
      <dd className="grow">
        <code className="selectable">{value}</code>
      </dd>
      <CopyButton label={`Copy the ${name.toLowerCase()}`} text={value} />
    </div>
  );
}
