import { useMutation } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, GitBranch } from "lucide-react";
import { call } from "../../api/call";
import type { GitStatus } from "../../api/generated";
import { refresh } from "../../api/queries";
import { Button } from "../../design/Button";
import { ErrorNotice, Notice } from "../../design/Notice";
import { clockTime } from "../../design/time";
import { sync, useWork } from "./git";
import { describeUpstream, warningsOf } from "./standing";

interface Props {
  task: string;
  git: GitStatus;
}

export function Branch({ task, git }: Props) {
  return (
    <>
      <Remote task={task} git={git} />
      {warningsOf(git).map((lines) => (
        <Notice key={lines[0]} banner tone="warning" lines={lines} />
      ))}
      {git.locked_since !== null && <StaleLock task={task} since={git.locked_since} />}
    </>
  );
}

function Remote({ task, git: { branch, head, upstream } }: Props) {
  const disabled = useWork(task).doing !== undefined;
  const name = branch ?? "No branch";
  const shared = { variant: "quiet", title: describeUpstream(upstream), disabled } as const;
  return (
    <div className="changes-branch">
      <GitBranch />
      <span className="grow truncate" title={name}>
        {name}
      </span>
      {branch !== null && upstream && (
        <Button {...shared} onClick={() => void sync(task, "pull")}>
          <ArrowDown />
          Pull{upstream.behind > 0 && ` ${upstream.behind}`}
        </Button>
      )}
      {branch !== null && head !== null && (
        <Button {...shared} onClick={() => void sync(task, "push")}>
          <ArrowUp />
          Push{upstream && upstream.ahead > 0 && ` ${upstream.ahead}`}
        </Button>
      )}
    </div>
  );
}

function StaleLock({ task, since }: { task: string; since: number }) {
  const repair = useMutation({
    mutationFn: () => call("task.repair", { task }),
    onSettled: () => refresh(["worktree"]),
  });
  const button = (
    <Button disabled={repair.isPending} onClick={() => repair.mutate()}>
      Remove the lock
    </Button>
  );
  const lines = [
    `A lock of git's has been there since ${clockTime(since)}, and blocks commits.`,
    "If no git command is still running here, it was left behind.",
  ];
  return repair.error ? (
    <ErrorNotice banner title="The lock was not removed" error={repair.error}>
      {button}
    </ErrorNotice>
  ) : (
    <Notice banner tone="warning" lines={lines}>
      {button}
    </Notice>
  );
}
