// Tells the core which worktree is on screen, since it keeps only that one's status fresh.

import { useEffect } from "react";
import { call } from "../api/call";
import { isLinkDown, toApiError } from "../api/errors";
import { queryClient } from "../api/queries";
import { serially } from "../api/serially";
import { useLink } from "../link/store";
import { showFailure } from "../toasts/show";
import { AFTER_SWITCH_MS } from "../workspace/title";
import { STATUS_KEY } from "./status";

let onScreen: string | undefined;

// Also sent when it names the same task again, which makes the core look at once.
const report = serially(async () => {
  if (useLink.getState().state !== "connected") return;
  const tasks = onScreen && !document.hidden ? [onScreen] : [];
  try {
    await call("worktree.watch", { tasks });
  } catch (thrown) {
    // A task that has just gone is about to leave the screen.
    if (isLinkDown(thrown) || toApiError(thrown).kind === "not_found") return;
    showFailure("Changes to the files may not be shown", thrown);
  }
  // No event told of what changed while it was not watched.
  for (const task of tasks) {
    void queryClient.invalidateQueries({ queryKey: [...STATUS_KEY, task] });
    void queryClient.invalidateQueries({ queryKey: ["files", task] });
  }
});

export function watchWhatIsOnScreen(): void {
  window.addEventListener("focus", report);
  document.addEventListener("visibilitychange", report);
  useLink.subscribe(report);
}

/** A task that is only stepped past starts no git. */
export function useWatchedWorktree(task: string | undefined): void {
  useEffect(() => {
    if (task === onScreen) return undefined;
    const timer = setTimeout(() => {
      onScreen = task;
      report();
    }, AFTER_SWITCH_MS);
    return () => clearTimeout(timer);
  }, [task]);
}
