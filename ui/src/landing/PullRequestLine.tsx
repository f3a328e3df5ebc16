import { useQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { pullRequestQuery, summariseChecks } from "./pullRequest";

/** GitHub is not asked about a branch that has never left this machine. */
export function PullRequestLine({ task, isPushed }: { task: Task; isPushed: boolean }) {
  const { data, error } = useQuery({ ...pullRequestQuery(task.id), enabled: isPushed });
  const unknown = isPushed && error && error.kind !== "launch";
  if (!data && !unknown) return null;
  return (
    <Button variant="quiet" onClick={() => openDialog({ kind: "pull-request", task })}>
      <GitPullRequest />
      {data && !error ? (
        <>
          #{data.number} {data.state}
          <StatusWord {...summariseChecks(data.checks)} />
        </>
      ) : (
        "Pull request unknown"
      )}
    </Button>
  );
}
