import { useQuery } from "@tanstack/react-query";
import { Archive } from "lucide-react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { Prose } from "../design/Prose";
import { byteSize } from "../design/wording";
import { closeDialog } from "../dialogs/store";
import { askToCloseTask, restoreTask } from "../tasks/actions";
import { keptBecause } from "../tasks/status";
import { useHealthMachine } from "./machine";
import { diskQuery } from "./queries";
import { Rows, Section } from "./Section";

export function KeptWorktrees({ tasks }: { tasks: Task[] }) {
  const sizes = useQuery(diskQuery(useHealthMachine())).data?.tasks;
  return (
    <Section title="Kept worktrees">
      <Rows items={tasks} empty="No closed task has a worktree on disk.">
        {(task) => (
          <Row
            key={task.id}
            task={task}
            bytes={sizes?.find((one) => one.task === task.id)?.bytes}
          />
        )}
      </Rows>
    </Section>
  );
}

function Row({ task, bytes }: { task: Task; bytes: number | undefined }) {
  const restore = () => {
    closeDialog();
    void restoreTask(task);
  };
  return (
    <div className="health-row kept">
      <Archive />
      <div className="grow selectable" title={task.worktree}>
        <div className="row-title">
          <strong>{task.name}</strong>
          {bytes !== undefined && <span className="hint">{byteSize(bytes)}</span>}
        </div>
        <p className="hint">{task.kept && <Prose text={keptBecause(task.kept)} />}</p>
      </div>
      <Button aria-label={`Restore ${task.name}`} onClick={restore}>
        Restore
      </Button>
      <Button aria-label={`Release ${task.name}`} onClick={() => askToCloseTask(task)}>
        Release…
      </Button>
    </div>
  );
}
