import { type FormEvent, useEffect, useRef } from "react";
import type { GitStatus } from "../../api/generated";
import { Button } from "../../design/Button";
import { ErrorNotice } from "../../design/Notice";
import { count } from "../../design/wording";
import { SUBMIT_KEYS, submitOnEnter } from "../submit";
import { changeWork, commit, useWork } from "./git";

export function CommitBox({ task, git }: { task: string; git: GitStatus }) {
  const { message, doing, error, wantsFocus } = useWork(task);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!wantsFocus) return;
    field.current?.focus();
    changeWork(task, { wantsFocus: false });
  }, [task, wantsFocus]);
  const all = git.staged === 0;
  const hasWork = git.staged + git.unstaged > 0 || git.operation === "merge";
  // Staging everything would take a conflict's markers for its resolution.
  const ready = hasWork && git.conflicted.length === 0 && message.trim() !== "" && !doing;
  const onSubmit = (event: FormEvent) => {
    event.preventDefault();
    if (ready) void commit(task, all, () => field.current !== null);
  };
  if (!hasWork && !message) return null;
  const label = all ? "Commit all" : `Commit ${count(git.staged, "staged file")}`;
  return (
    <form className="commit-box" onSubmit={onSubmit}>
      {error && <ErrorNotice title="Nothing was committed" error={error} />}
      <textarea
        ref={field}
        className="input"
        aria-label="Commit message"
        placeholder="Commit message"
        rows={Math.min(8, Math.max(2, message.split("\n").length))}
        value={message}
        readOnly={doing === "commit"}
        onChange={(event) => changeWork(task, { message: event.target.value })}
        onKeyDown={submitOnEnter}
      />
      <Button type="submit" disabled={!ready}>
        {doing === "commit" ? "Committing…" : label}
        <kbd aria-hidden>{SUBMIT_KEYS}</kbd>
      </Button>
    </form>
  );
}
