// Commits, pushes and pulls. They can take long, so they outlive the panel that starts them.

import { create } from "zustand";
import { call } from "../../api/call";
import { toApiError } from "../../api/errors";
import type { ApiError } from "../../api/generated";
import { refresh } from "../../api/queries";
import { showSide, useSide } from "../../side/store";
import { dismissToast, showFailure, showToast } from "../../toasts/show";
import { withNewest } from "../newest";

interface Work {
  message: string;
  doing?: "commit" | "push" | "pull";
  /** Why the last commit failed. */
  error?: ApiError;
  /** The message is to take the keyboard. */
  wantsFocus?: boolean;
}

const NONE: Work = { message: "" };
const MOST_TASKS = 50;

/** By task. */
const useWorks = create<Record<string, Work>>(() => ({}));

export const useWork = (task: string) => useWorks((works) => works[task] ?? NONE);

const workOf = (task: string) => useWorks.getState()[task] ?? NONE;

export function changeWork(task: string, change: Partial<Work>): void {
  const work = { ...workOf(task), ...change };
  useWorks.setState((works) => withNewest(works, task, work, MOST_TASKS), true);
}

export function beginCommit(task: string): void {
  showSide("changes");
  useSide.setState({ wantsFocus: false });
  changeWork(task, { wantsFocus: true });
}

/** `isSeen` says whether the panel is still there to show a failure. */
export async function commit(task: string, all: boolean, isSeen: () => boolean): Promise<void> {
  const { message, doing } = workOf(task);
  if (doing) return;
  changeWork(task, { doing: "commit", error: undefined });
  try {
    const id = await call("worktree.commit", { task, message, all });
    changeWork(task, { message: "" });
    showToast({ title: `Committed ${id.slice(0, 7)}`, lines: message.split("\n", 1) });
  } catch (thrown) {
    changeWork(task, { error: toApiError(thrown) });
    if (!isSeen()) showFailure("Could not commit", thrown);
  }
  changeWork(task, { doing: undefined });
  await refresh(["worktree"]);
}

const WORDS = { push: ["Pushing…", "Pushed"], pull: ["Pulling…", "Pulled"] } as const;

export async function sync(task: string, way: "push" | "pull"): Promise<void> {
  if (workOf(task).doing) return void showToast({ title: "Git is still at work on this task" });
  changeWork(task, { doing: way });
  const [during, after] = WORDS[way];
  const waiting = showToast({ title: during, tone: "pending" });
  try {
    await call(`worktree.${way}`, { task });
    dismissToast(`Could not ${way}`);
    showToast({ title: after });
  } catch (thrown) {
    showFailure(`Could not ${way}`, thrown);
  }
  dismissToast(waiting);
  changeWork(task, { doing: undefined });
  await refresh(["worktree"]);
}
