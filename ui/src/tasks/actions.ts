import {
  ArchiveRestore,
  Copy,
  FolderX,
  GitMerge,
  Pencil,
  Play,
  SquareTerminal,
  X,
} from "lucide-react";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Task } from "../api/generated";
import { remember } from "../api/queries";
import { budgetItem } from "../budgets/menu";
import { copyText } from "../design/clipboard";
import type { MenuItem } from "../design/Menu";
import { sentence } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { cancelQueuedTask, startTaskNow } from "../launches/actions";
import { isAway } from "../machines/absence";
import { startShell } from "../sessions/actions";
import { dismissToast, showFailure, showToast } from "../toasts/show";
import { whileWatching } from "../workspace/attention";
import { currentFacts } from "../workspace/current";
import { showTask } from "../workspace/navigation";
import { type Closing, describeClosing } from "./closing";
import { needsLocating } from "./damage";
import { canLand } from "./status";

export function askToCloseTask(task: Task): void {
  openDialog({ kind: "close-task", task });
}

/** For a kept task, releases its worktree. With `quiet`, only what went wrong is announced. */
export async function closeTask(task: Task, choices: Closing, quiet = false): Promise<void> {
  const { id, name } = task;
  const { keep, deleteBranch, skipTeardown, closeChildren } = choices;
  const release = task.state === "closed";
  const removal = { release, delete_branch: deleteBranch, skip_teardown: skipTeardown };
  dismissToast(id);
  try {
    const asked = { task: id, keep, close_children: closeChildren };
    const closed = await call("task.close", keep ? asked : { ...asked, ...removal });
    const { lines, warn } = describeClosing(closed, choices);
    if (quiet && !warn) return;
    const undoable = closed.task.kept !== null || closed.task.restorable_until !== null;
    const action = undoable ? { label: "Undo", run: () => void restoreTask(task) } : undefined;
    const title = `${release ? "Released" : "Closed"} “${name}”${closeChildren ? " and its child tasks" : ""}`;
    showToast({ id, title, lines, tone: warn ? "warning" : "info", action });
  } catch (thrown) {
    const failed = { choices, error: toApiError(thrown) };
    const run = () => openDialog({ kind: "close-task", task, failed });
    const action = { label: "Choose how to close it", run };
    showFailure(`Could not close “${name}”`, thrown, { id, action });
  }
}

export async function restoreTask({ id, name }: Task): Promise<void> {
  showToast({ id, title: `Restoring “${name}”…`, tone: "pending" });
  try {
    const { result: task, movedOn } = await whileWatching(call("task.restore", { task: id }));
    remember("tasks", task);
    if (!movedOn) showTask(task);
    announce(task, `Restored “${name}”`);
  } catch (error) {
    showFailure(`Could not restore “${name}”`, error, { id });
  }
}

/** Mends its damage or its stale lock; for a repository that has gone, asks where it is. */
export async function repairTask(task: Task): Promise<void> {
  const { id, name } = task;
  const project = currentFacts()?.projects.find((each) => each.id === task.project);
  if (project && needsLocating(task)) return openDialog({ kind: "locate-project", project });
  showToast({ id, title: `Repairing “${name}”…`, tone: "pending" });
  try {
    announce(await call("task.repair", { task: id }), `Repaired “${name}”`);
  } catch (error) {
    showFailure(`Could not repair “${name}”`, error, { id });
  }
}

function announce({ id, notes }: Task, title: string): void {
  showToast({ id, title, lines: notes.map(sentence), tone: notes.length > 0 ? "warning" : "info" });
}

export function showNotes(task: Task): void {
  if (task.notes.length > 0) announce(task, `Not everything in “${task.name}” went as asked`);
}

let lastCancelled: string | undefined;

export const wasCancelled = ({ id }: Task) => id === lastCancelled;

/** The call that was creating it then fails, which gives the prompt back. */
export async function cancelTask({ id, name }: Task): Promise<void> {
  lastCancelled = id;
  try {
    await call("task.close", { task: id, keep: false });
  } catch (error) {
    showFailure(`Could not cancel “${name}”`, error);
  }
}

export function taskMenu(task: Task): MenuItem[] {
  const copyPath = { label: "Copy path", icon: Copy, run: () => copyText(task.worktree) };
  if (isAway(task)) return [copyPath];
  if (task.state === "queued") {
    return [
      { label: "Start now", icon: Play, run: () => startTaskNow(task) },
      { label: "Cancel task", icon: X, run: () => cancelQueuedTask(task) },
    ];
  }
  const run = () => askToCloseTask(task);
  const close: MenuItem = { label: "Close task", icon: X, command: "task.close", run };
  if (task.state === "closed") {
    const reopen = { label: "Reopen task", icon: ArchiveRestore, run: () => restoreTask(task) };
    return [reopen, copyPath, { label: "Release worktree", icon: FolderX, run }];
  }
  if (task.state !== "open") return task.state === "missing" ? [copyPath, close] : [copyPath];
  const land: MenuItem = {
    label: "Land task",
    icon: GitMerge,
    command: "landing.land",
    run: () => openDialog({ kind: "land", task }),
  };
  const newShell = () => {
    showTask(task);
    return startShell(task);
  };
  return [
    { label: "New shell", icon: SquareTerminal, command: "session.new_shell", run: newShell },
    {
      label: "Rename task",
      icon: Pencil,
      command: "task.rename",
      run: () => openDialog({ kind: "rename-task", task }),
    },
    budgetItem("task", task.id),
    copyPath,
    ...(canLand(task) ? [land] : []),
    close,
  ];
}
