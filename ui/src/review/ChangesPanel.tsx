import "./changes/changes.css";
import { FileDiff } from "lucide-react";
import { useMemo } from "react";
import type { ApiError, ChangedFile, GitStatus, Task } from "../api/generated";
import { refresh } from "../api/queries";
import { Shortcut } from "../commands/Shortcut";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { count } from "../design/wording";
import { useWorktreeStatus } from "../worktree/status";
import { LeftOutNotice } from "./Apart";
import { Branch } from "./changes/Branch";
import { ChangeList } from "./changes/ChangeList";
import { CommitBox } from "./changes/CommitBox";
import { entriesOf } from "./changes/entries";
import { TotalCounts } from "./FileName";
import { openReview } from "./open";
import { type Answer, useDiff } from "./queries";
import { BASE } from "./scopes";

export function ChangesPanel({ task }: { task: Task }) {
  const status = useWorktreeStatus(task.id);
  const error = status.error ?? status.data?.error;
  if (error) return <Failure error={error} />;
  if (!status.data) return <p className="nothing-found after-a-moment">Asking git…</p>;
  const { git } = status.data;
  if (!git)
    return (
      <p className="nothing-found">
        This folder is not a git repository, so its changes are not tracked.
      </p>
    );
  return (
    <div className="changes">
      <Branch task={task.id} git={git} />
      <Files task={task.id} git={git} />
      <CommitBox task={task.id} git={git} />
    </div>
  );
}

function Failure({ error }: { error: ApiError }) {
  return (
    <div className="changes-failure">
      <ErrorNotice banner title="The changes cannot be read" error={error}>
        <Button onClick={() => void refresh(["worktree", "review"])}>Try again</Button>
      </ErrorNotice>
    </div>
  );
}

const NO_FILES: ChangedFile[] = [];

function Files({ task, git }: { task: string; git: GitStatus }) {
  const base = useDiff(task, BASE).answer;
  const staged = useDiff(task, { kind: "staged" }, git.staged > 0).answer;
  const unstaged = useDiff(task, { kind: "unstaged" }, git.unstaged > 0).answer;
  const isLoaded = base && (staged || git.staged === 0) && (unstaged || git.unstaged === 0);
  const entries = useMemo(() => {
    const files = (answer: Answer | undefined) => answer?.diff?.files ?? NO_FILES;
    const diffs = { staged: files(staged), unstaged: files(unstaged) };
    // Until then, a file that is not committed would pass for one that is.
    return entriesOf(git.conflicted, { ...diffs, base: isLoaded ? files(base) : NO_FILES });
  }, [git.conflicted, base, staged, unstaged, isLoaded]);
  const error = base?.error ?? staged?.error ?? unstaged?.error;
  return (
    <>
      {error && <Failure error={error} />}
      {base?.diff && <LeftOutNotice leftOut={base.diff.left_out} />}
      {base?.diff && base.diff.files.length > 0 && <Summary task={task} files={base.diff.files} />}
      {entries.length > 0 ? (
        <ChangeList task={task} entries={entries} />
      ) : (
        <p className={`nothing-found grow ${isLoaded ? "" : "after-a-moment"}`}>
          {isLoaded ? !error && "No changes." : "Comparing…"}
        </p>
      )}
    </>
  );
}

function Summary({ task, files }: { task: string; files: ChangedFile[] }) {
  return (
    <button type="button" className="button changes-summary" onClick={() => openReview(task, BASE)}>
      <FileDiff />
      <span>Review {count(files.length, "file")}</span>
      <TotalCounts files={files} />
      <span className="grow" />
      <Shortcut command="review.show" />
    </button>
  );
}
