import "./tasks.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Session, Task } from "../api/generated";
import { Choice } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { closeDialog } from "../dialogs/store";
import { UnsavedNotice } from "../editor/UnsavedNotice";
import { Approval } from "../scripts/Approval";
import { scriptOf } from "../scripts/kinds";
import { scriptsQuery } from "../scripts/queries";
import { type Facts, sessionsOf } from "../workspace/place";
import { closeTask } from "./actions";
import { ChildrenChoice, useOpenDescendants } from "./ChildrenChoice";
import {
  type Closing,
  describeUnsaved,
  type FailedClosing,
  REMOVING,
  useRestorableSpan,
} from "./closing";
import { removalQuery } from "./queries";

interface Props {
  task: Task;
  facts: Facts;
  /** The attempt before this one. */
  failed?: FailedClosing;
}

interface PartProps {
  task: Task;
  choices: Closing;
  choose: (change: Partial<Closing>) => void;
}

const undoable = (span: string) =>
  `You can undo this ${span}: commits, uncommitted changes and ignored files such as .env all come back.`;

/** Closes an open task, or releases the worktree of a kept one. */
export function CloseTaskDialog({ task, facts, failed }: Props) {
  const [choices, setChoices] = useState(failed?.choices ?? REMOVING);
  const choose = (change: Partial<Closing>) => setChoices({ ...choices, ...change });
  const span = useRestorableSpan(task.machine);
  const releasing = task.state === "closed";
  const descendants = useOpenDescendants(task, facts.tasks);
  const undecided = descendants.length > 0 && choices.closeChildren === undefined;
  const run = () => {
    // Stopping takes a while; the task's row shows that it is closing.
    closeDialog();
    void closeTask(task, choices);
  };
  return (
    <Dialog
      title={releasing ? `Remove the worktree of “${task.name}”?` : `Close “${task.name}”?`}
      description={releasing ? undoable(span) : describeEffect(task, facts.sessions)}
      error={failed?.error}
      submit={{ label: releasing ? "Remove worktree" : "Close task", run, disabled: undecided }}
    >
      <UnsavedNotice task={task} />
      {descendants.length > 0 && (
        <ChildrenChoice
          descendants={descendants}
          closes={choices.closeChildren}
          onChange={(closeChildren) => choose({ closeChildren })}
        />
      )}
      {!task.in_place && !releasing && <KeepOrRemove {...{ task, choices, choose }} />}
      {!task.in_place && !choices.keep && <Removal {...{ task, choices, choose }} />}
    </Dialog>
  );
}

function describeEffect(task: Task, sessions: Session[]): string {
  const running = sessionsOf(sessions, task.id).filter(({ status }) => status === "running").length;
  const stops = running > 0 ? `This stops ${count(running, "running session")}. ` : "";
  return stops + (task.in_place ? "The project's folder is left as it is." : "");
}

function KeepOrRemove({ task, choices: { keep }, choose }: PartProps) {
  const span = useRestorableSpan(task.machine);
  return (
    <div className="page-section" role="radiogroup" aria-label="Worktree">
      <Choice
        type="radio"
        name="worktree"
        label="Remove the worktree"
        hint={undoable(span)}
        data-default={!keep || undefined}
        checked={!keep}
        onChange={() => choose({ keep: false })}
      />
      <Choice
        type="radio"
        name="worktree"
        label="Keep the worktree"
        hint="It stays on disk, and in the sidebar, until you release it."
        checked={keep}
        onChange={() => choose({ keep: true })}
      />
    </div>
  );
}

function Removal({ task, choices, choose }: PartProps) {
  const scripts = useQuery(scriptsQuery({ task: task.id })).data;
  return (
    <>
      {task.branch && (
        <Choice
          type="checkbox"
          label="Delete the branch too"
          hint={`Otherwise ${task.branch} stays. Restoring the task brings it back.`}
          checked={choices.deleteBranch}
          onChange={(event) => choose({ deleteBranch: event.target.checked })}
        />
      )}
      {scriptOf(scripts, "teardown") && (
        <Choice
          type="checkbox"
          label="Skip the teardown script"
          checked={choices.skipTeardown}
          onChange={(event) => choose({ skipTeardown: event.target.checked })}
        />
      )}
      {!choices.skipTeardown && <Approval scripts={scripts} only="teardown" />}
      {/* Last, since it grows when its answer comes. */}
      <Plan task={task} />
    </>
  );
}

function Plan({ task }: { task: Task }) {
  const { data: plan, error } = useQuery(removalQuery(task.id));
  if (error) return <ErrorNotice tone="warning" title="Could not look through it" error={error} />;
  if (!plan) return <p className="card removal hint">Looking through the worktree…</p>;
  const unsaved = describeUnsaved(plan);
  return (
    <div className="card removal hint" role="group" aria-label="What removing does">
      <p>
        {unsaved ? (
          <>
            It has <strong>{unsaved}</strong>, which Berth saves.
          </>
        ) : (
          "It has no uncommitted files or unlanded commits."
        )}
      </p>
      {plan.dropped.length > 0 && (
        <div>
          These can be built again, so they are dropped for good:
          <ul className="selectable" aria-label="Dropped folders" tabIndex={0}>
            {plan.dropped.map((folder) => (
              <li key={folder}>
                <code>{folder}</code>
              </li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}
