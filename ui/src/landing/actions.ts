import { call } from "../api/call";
import type { Landing, LandTasks, Task } from "../api/generated";
import { describeError } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { askToCloseTask, closeTask } from "../tasks/actions";
import { REMOVING } from "../tasks/closing";
import { openDescendants } from "../tasks/family";
import { dismissToast, showFailure, showToast } from "../toasts/show";
import { currentFacts } from "../workspace/current";
import { showSession, showTask } from "../workspace/navigation";

const toastOf = ({ id }: Task) => `landing-${id}`;

/** Resolves once they are queued. How each ends is told later. */
export async function landTasks(
  tasks: Task[],
  options: Omit<LandTasks, "tasks">,
  closeAfter: boolean,
): Promise<void> {
  const landings = await call("landing.start", { ...options, tasks: tasks.map(({ id }) => id) });
  for (const task of tasks) {
    const landing = landings.find((each) => each.task === task.id);
    dismissToast(toastOf(task));
    if (landing) void seeThrough(task, landing, closeAfter);
  }
}

async function seeThrough(task: Task, { id }: Landing, closeAfter: boolean): Promise<void> {
  try {
    const landing = await call("landing.wait", { landing: id });
    const closing = closeAfter && landing.state === "landed";
    const mustAsk = closing && openDescendants(task, currentFacts()?.tasks ?? []).length > 0;
    if (closing || !isPanelShown(task)) announce(task, landing, closing && !mustAsk);
    if (mustAsk) askAboutChildren(task);
    else if (closing) await closeTask(task, REMOVING, true);
  } catch (error) {
    showFailure(`Lost track of the landing of “${task.name}”`, error, { id: toastOf(task) });
  }
}

/** A toast, since a dialog would take the keyboard at whatever moment the landing ends. */
function askAboutChildren(task: Task): void {
  showToast({
    id: task.id,
    title: `“${task.name}” is still open`,
    lines: ["It has open child tasks."],
    tone: "warning",
    action: { label: "Choose how to close it", run: () => askToCloseTask(task) },
  });
}

function isPanelShown({ id }: Task): boolean {
  return document.querySelector(`[data-landing="${CSS.escape(id)}"]`) !== null;
}

function announce(task: Task, { state, into, error }: Landing, closing: boolean): void {
  const id = toastOf(task);
  if (state === "landed") {
    const action = { label: "Undo landing", run: () => void undoLanding(task) };
    const lines = closing ? ["Its task is being closed, and can be restored."] : [];
    showToast({ id, title: `Landed “${task.name}” on ${into}`, lines, action });
    return;
  }
  const show = () => {
    showTask(task);
    openDialog({ kind: "land", task });
  };
  showToast({
    id,
    title: `“${task.name}” did not land`,
    lines: error ? describeError(error).slice(0, 1) : [],
    tone: state === "cancelled" ? "info" : "danger",
    action: { label: "Show", run: show },
  });
}

export async function cancelLanding(task: Task): Promise<void> {
  try {
    if (task.landing) await call("landing.cancel", { landing: task.landing.id });
  } catch (error) {
    showFailure(`Could not cancel the landing of “${task.name}”`, error);
  }
}

export async function undoLanding(task: Task): Promise<void> {
  const id = toastOf(task);
  try {
    const { into } = await call("landing.undo", { task: task.id });
    showToast({ id, title: `Took “${task.name}” back off ${into}` });
  } catch (error) {
    showFailure(`Could not undo the landing of “${task.name}”`, error, { id });
  }
}

export async function handBack(task: Task): Promise<void> {
  const id = toastOf(task);
  try {
    const { session } = await call("landing.hand_back", { task: task.id });
    const lines = ["The prompt is queued. Land it again when the agent is done."];
    showToast({ id, title: "Handed back to the agent", lines });
    showSessionOf(session);
  } catch (error) {
    showFailure("Could not hand it back", error, { id });
  }
}

export function showSessionOf(id: string | null | undefined): void {
  const session = currentFacts()?.sessions.find((each) => each.id === id);
  if (session) showSession(session);
}
