import { call } from "../api/call";
import type { Task } from "../api/generated";
import { forget, remember } from "../api/queries";
import { keepPrompt } from "../new-task/drafts";
import { showFailure, showToast } from "../toasts/show";

/** Whatever the limits say. */
export async function startTaskNow({ id, name }: Task): Promise<void> {
  try {
    remember("sessions", await call("launch.start", { subject: id }));
  } catch (error) {
    showFailure(`Could not start “${name}”`, error);
  }
}

export async function cancelQueuedTask(task: Task): Promise<void> {
  const { id, name } = task;
  try {
    await call("task.close", { task: id, keep: false });
    forget("tasks", id);
    const lines = keepPrompt(task) ? ["Its prompt is kept for the next new task."] : [];
    showToast({ id, title: `Cancelled “${name}”`, lines });
  } catch (error) {
    showFailure(`Could not cancel “${name}”`, error);
  }
}
