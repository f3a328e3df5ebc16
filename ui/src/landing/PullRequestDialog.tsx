import "./landing.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ExternalLink, RotateCw } from "lucide-react";
import { useState } from "react";
import { call } from "../api/call";
import type { OpenPullRequest, PullRequest, Task } from "../api/generated";
import { queryClient } from "../api/queries";
import { openUrl } from "../api/window";
import { Button, IconButton } from "../design/Button";
import { Choice, Field, TextField } from "../design/Form";
import { Notice } from "../design/Notice";
import { StatusMark, StatusWord } from "../design/Status";
import { sentence } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { useDialog } from "../dialogs/store";
import { showFailure } from "../toasts/show";
import { useWorktreeStatus } from "../worktree/status";
import { CHECKS, pullRequestQuery, summariseChecks, worstFirst } from "./pullRequest";

/** The task's pull request with its checks, or the form that opens one. */
export function PullRequestDialog({ task }: { task: Task }) {
  const query = useQuery({ ...pullRequestQuery(task.id), staleTime: 0 });
  const { data, error, isFetching, refetch } = query;
  const [another, setAnother] = useState(false);
  if (data === null || another) return <Form task={task} onOpened={() => setAnother(false)} />;
  const isOver = data?.state === "merged" || data?.state === "closed";
  const aside = (
    <>
      <Button variant="quiet" disabled={isFetching} onClick={() => void refetch()}>
        <RotateCw />
        {isFetching ? "Asking GitHub…" : "Refresh"}
      </Button>
      {isOver && (
        <Button variant="quiet" onClick={() => setAnother(true)}>
          Open another
        </Button>
      )}
    </>
  );
  return (
    <Dialog wide title={`Pull request${data ? ` #${data.number}` : ""}`} {...{ error, aside }}>
      {data && <Details request={data} />}
    </Dialog>
  );
}

function Details({ request: { title, state, url, checks } }: { request: PullRequest }) {
  return (
    <>
      <div className="landing-request">
        <span className="grow">
          <strong className="selectable">{title}</strong>
          <p className="hint">
            {sentence(state)} {summariseChecks(checks).word}.
          </p>
        </span>
        <Button title={url} onClick={() => visit(url)}>
          <ExternalLink />
          Open in the browser
        </Button>
      </div>
      {checks.length > 0 && (
        <ul className="card" aria-label="Checks">
          {worstFirst(checks).map(({ name, state, url }, index) => (
            <li key={index} className="card-row">
              <StatusMark tone={CHECKS[state].tone} />
              <span className="grow truncate">{name}</span>
              <StatusWord {...CHECKS[state]} />
              {url && (
                <IconButton label={`Open ${name}`} icon={ExternalLink} onClick={() => visit(url)} />
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function visit(url: string): void {
  openUrl(url).catch((error: unknown) => showFailure("Could not open the link", error));
}

function Form({ task, onOpened }: { task: Task; onOpened: () => void }) {
  const [request, setRequest] = useState({
    task: task.id,
    title: task.name,
    body: "",
    draft: false,
  });
  const edit = (change: Partial<OpenPullRequest>) => setRequest({ ...request, ...change });
  const git = useWorktreeStatus(task.id).data?.git;
  const open = useMutation({
    mutationFn: () => call("pull_request.open", request),
    onSuccess: (opened) => {
      queryClient.setQueryData(pullRequestQuery(task.id).queryKey, opened);
      onOpened();
    },
    onError: (error) => {
      if (useDialog.getState()?.kind === "pull-request") return;
      showFailure("Could not open the pull request", error);
    },
  });
  const label = open.isPending ? "Opening…" : "Push and open";
  const disabled = open.isPending || !request.title.trim();
  return (
    <Dialog
      wide
      title="Open a pull request"
      description={`This pushes ${git?.branch ?? task.branch}, and opens the request through gh.`}
      error={open.error}
      submit={{ label, run: () => open.mutate(), disabled }}
    >
      <TextField
        label="Title"
        data-default
        value={request.title}
        onChange={(title) => edit({ title })}
      />
      <Field label="Description">
        {(id) => (
          <textarea
            id={id}
            className="input landing-body"
            aria-label="Description"
            value={request.body}
            onChange={(event) => edit({ body: event.target.value })}
          />
        )}
      </Field>
      <Choice
        type="checkbox"
        label="As a draft"
        checked={request.draft}
        onChange={(event) => edit({ draft: event.target.checked })}
      />
      {git && git.staged + git.unstaged > 0 && (
        <Notice
          tone="warning"
          lines={["Uncommitted changes will not be in it. Commit them first."]}
        />
      )}
    </Dialog>
  );
}
