import { Copy, Pencil, SquareTerminal, X } from "lucide-react";
import { call } from "../api/call";
import type { Task } from "../api/generated";
import { budgetItem } from "../budgets/menu";
import { copyText } from "../design/clipboard";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { startShell } from "../sessions/actions";
import { showFailure, showToast } from "../toasts/show";
import { showTask } from "../workspace/navigation";
import { describeClosing } from "./closing";

export async function closeTask({ id, name }: Task, keep: boolean): Promise<void> {
  try {
    const { lines, warn } = describeClosing(await call("task.close", { task: id, keep }));
    showToast({ id, title: `Closed “${name}”`, lines, tone: warn ? "warning" : "info" });
  } catch (error) {
    showFailure(`Could not close “${name}”`, error);
  }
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
  if (task.state !== "open") return [copyPath];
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
    {
      label: "Close task",
      icon: X,
      command: "task.close",
      run: () => openDialog({ kind: "close-task", task }),
    },
  ];
}
