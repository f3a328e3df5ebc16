import "../tasks/tasks.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Clock, OctagonPause } from "lucide-react";
import type { QueuedLaunch, Task } from "../api/generated";
import { launchesQuery } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { openDialog } from "../dialogs/store";
import { Page } from "../workspace/Page";
import { cancelQueuedTask, startTaskNow } from "./actions";
import { launchOf, waitsBecause } from "./status";

/** No button has the focus: a second Enter from the new-task dialog must not pass the limits. */
export function QueuedPage({ task }: { task: Task }) {
  const { data: launches = [], error } = useQuery(launchesQuery);
  const launch = launchOf(launches, task);
  const act = useMutation({ mutationFn: (action: typeof startTaskNow) => action(task) });
  return (
    <Page
      mark={launch?.is_halted ? <OctagonPause /> : <Clock />}
      title={`“${task.name}” is ${launch?.is_halted ? "halted" : "queued"}`}
      lead={launch && <Prose text={`${waitsBecause(launch)} ${outlook(launch, launches)}`} />}
    >
      {error && <ErrorNotice title="Could not read why it waits" error={error} />}
      {task.prompt && <blockquote className="task-prompt selectable">{task.prompt}</blockquote>}
      <div className="actions">
        <Button variant="primary" disabled={act.isPending} onClick={() => act.mutate(startTaskNow)}>
          Start now
        </Button>
        <Button disabled={act.isPending} onClick={() => act.mutate(cancelQueuedTask)}>
          Cancel task
        </Button>
        {!task.machine && (
          <Button
            variant="quiet"
            onClick={() => openDialog({ kind: "settings", section: "Limits" })}
          >
            Change the limits
          </Button>
        )}
      </div>
    </Page>
  );
}

function outlook(launch: QueuedLaunch, launches: QueuedLaunch[]): string {
  if (launch.is_halted) return "It will not start by itself.";
  const ahead = launches.filter(({ is_halted }) => !is_halted).indexOf(launch);
  const turn = ahead === 0 ? "It is next" : `It has ${ahead} ahead of it`;
  return `${turn}, and starts by itself when there is room.`;
}
