import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Task } from "../api/generated";
import { folderQuery, queryClient } from "../api/queries";
import { Button } from "../design/Button";
import { TextField } from "../design/Form";
import { Dialog } from "../dialogs/Dialog";
import { closeDialogNow, openDialog } from "../dialogs/store";
import { useSubmit } from "../dialogs/useSubmit";
import { BranchField } from "../new-task/BranchField";
import { statusQuery } from "../worktree/status";
import { landTasks } from "./actions";
import { MethodField, Switches, useOptions } from "./Options";
import type { Step } from "./standing";
import { Steps } from "./Steps";
import { Summary } from "./Summary";
import { useStanding } from "./useStanding";

/** The dialog is these itself. */
const OWN_STEPS: Step[] = ["land", "land_again", "review"];

export function LandDialog({ task }: { task: Task }) {
  const { git, standing, warnings } = useStanding(task);
  // Only the task on screen is kept fresh, and this may be another.
  useEffect(() => void queryClient.invalidateQueries(statusQuery(task.id)), [task.id]);
  const options = useOptions(task);
  const folder = useQuery(folderQuery(task.project)).data;
  const [message, setMessage] = useState("");
  const [into, setInto] = useState("");
  const { pending, error, submit } = useSubmit(`Could not land “${task.name}”`);
  const request = {
    ...options.request,
    message: message.trim() || undefined,
    into: into.trim() || undefined,
  };
  const run = () => submit(() => landTasks([task], request, options.choices.close));
  const missing =
    (git && !git.base && !request.into && "Name the branch to land it on.") ||
    (options.awaitsApproval && "Approve the check, or land without it.");
  const disabled = pending || Boolean(missing);
  const aside = missing ? <span className="hint">{missing}</span> : <OtherWays task={task} />;
  const { next, others = [], blocked } = standing;
  const steps = [...others, ...(next ? [next] : [])].filter((step) => !OWN_STEPS.includes(step));
  return (
    <Dialog
      wide
      title={`Land “${task.name}”`}
      error={error}
      aside={!blocked && aside}
      submit={blocked ? undefined : { label: "Land", run, disabled }}
    >
      <div className="landing card">
        <Summary {...{ standing, warnings }} />
        <Steps task={task} steps={steps} onStep={closeDialogNow} />
      </div>
      {!blocked && (
        <>
          <MethodField {...options} />
          <div className="landing-fields">
            <TextField
              label="Commit message"
              placeholder={task.name}
              data-default
              // It comes late if the status does.
              autoFocus
              value={message}
              onChange={setMessage}
            />
            <BranchField
              label="Into"
              placeholder={git?.base?.name ?? "A local branch"}
              folder={folder}
              value={into}
              onChange={setInto}
            />
          </div>
          {git && git.staged + git.unstaged > 0 && (
            <p className="hint">
              Uncommitted changes are committed first, with this message and your hooks.
            </p>
          )}
          <Switches {...options} />
        </>
      )}
    </Dialog>
  );
}

function OtherWays({ task }: { task: Task }) {
  return (
    <>
      <Button variant="quiet" onClick={() => openDialog({ kind: "land-several", task })}>
        Land several…
      </Button>
      <Button variant="quiet" onClick={() => openDialog({ kind: "pull-request", task })}>
        Pull request…
      </Button>
    </>
  );
}
