import { call } from "../api/call";
import { asOneError, tryEach } from "../api/each";
import { toApiError } from "../api/errors";
import type { Agent, ApiError, CreatedTask, CreateTask, Task } from "../api/generated";
import { remember } from "../api/queries";
import { closeDialog, useDialog } from "../dialogs/store";
import { changeLayout } from "../layout/store";
import { showNotes, wasCancelled } from "../tasks/actions";
import { estimateSize } from "../terminal/size";
import { dismissToast, showFailure, showToast } from "../toasts/show";
import { PROMPT_MS, watchForInput } from "../workspace/attention";
import { currentFacts, currentPlace } from "../workspace/current";
import { showTask } from "../workspace/navigation";
import { type Draft, requestFor } from "./draft";
import { keepDraft, reopenDraft } from "./drafts";

type Result = CreatedTask | { error: ApiError };

/**
 * Starts a task from the open dialog, and resolves with an error if the dialog should show one.
 * Git can take any time, so the dialog waits only a moment; the rest happens in the background.
 */
export async function createTask(
  draft: Draft,
  request: CreateTask,
  machine: string | undefined,
): Promise<ApiError | undefined> {
  const dialog = useDialog.getState();
  const known = new Set(currentFacts()?.tasks.map(({ id }) => id));
  const creating = send(request, machine);
  const moment = new Promise<undefined>((resolve) => setTimeout(resolve, PROMPT_MS));
  const early = await Promise.race([creating, moment]);
  const waiting = useDialog.getState() === dialog;
  if (waiting && early && "error" in early) return early.error;

  closeDialog(dialog);
  if (early) {
    finish(draft, early, waiting);
    return undefined;
  }
  const task = showProgress(draft, known, waiting);
  const movedOn = watchForInput();
  const late = await creating;
  dismissToast(progressToast(draft));
  const stillWaiting = !movedOn() && waiting;
  if (task && wasCancelled(task) && "error" in late) acknowledgeCancel(draft, task);
  else finish(draft, late, stillWaiting);
  return undefined;
}

/** Starts a task for each agent, one after another. The draft comes back for those that failed. */
export async function createEach(
  draft: Draft,
  request: CreateTask,
  agents: Agent[],
  machine: string | undefined,
): Promise<void> {
  closeDialog();
  const movedOn = watchForInput();
  const started: Task[] = [];
  const failures = await tryEach(agents, async (agent) => {
    showToast({ id: progressToast(draft), title: `Starting ${agent.label}…`, tone: "pending" });
    const result = await send(requestFor(agent, request), machine);
    if ("error" in result) throw result.error;
    remember("tasks", result.task);
    if (result.session) remember("sessions", result.session);
    showNotes(result.task);
    started.push(result.task);
  });
  dismissToast(progressToast(draft));
  const waiting = !movedOn();
  if (waiting && started[0]) showTask(started[0]);
  const [agent, ...others] = failures.map(({ target }) => target.name);
  if (!agent) return void showToast({ title: describeStarts(started) });
  const lead = `${started.length} of ${agents.length} tasks started.`;
  const error = asOneError(lead, failures, ({ label }) => label);
  giveBack({ ...draft, agent, others, error }, waiting);
}

function describeStarts(tasks: Task[]): string {
  const queued = tasks.filter(({ state }) => state === "queued").length;
  if (queued === 0) return `${tasks.length} tasks have started`;
  return `${queued} of ${tasks.length} tasks ${queued === 1 ? "is" : "are"} queued`;
}

async function send(request: CreateTask, machine: string | undefined): Promise<Result> {
  try {
    return await call("task.create", { ...request, size: estimateSize() }, machine);
  } catch (thrown) {
    return { error: toApiError(thrown) };
  }
}

const progressToast = (draft: Draft) => `${draft.id}-progress`;

/** Shows the task's own row and page if the core has listed it by now. */
function showProgress(draft: Draft, known: Set<string>, waiting: boolean): Task | undefined {
  const task = currentFacts()?.tasks.find(
    ({ id, project, state }) => state === "creating" && project === draft.project && !known.has(id),
  );
  if (!task) showToast({ id: progressToast(draft), title: "Starting the task…", tone: "pending" });
  else if (waiting) showTask(task);
  return task;
}

function acknowledgeCancel(draft: Draft, { name }: Task): void {
  keepDraft({ ...draft, error: undefined });
  const lines = draft.prompt.trim() ? ["Its prompt is kept for the next new task."] : [];
  showToast({ id: draft.id, title: `Cancelled “${name}”`, lines });
}

function finish(draft: Draft, result: Result, waiting: boolean): void {
  if ("error" in result) return giveBack({ ...draft, error: result.error }, waiting);
  const { task, session } = result;
  remember("tasks", task);
  if (session) remember("sessions", session);
  // A setup's session names no agent.
  changeLayout({ lastAgent: session?.agent ?? draft.agent });
  showNotes(task);
  if (waiting) return showTask(task);
  if (currentPlace()?.task?.id === task.id) return;
  const action = { label: "Show", run: () => showTask(task) };
  showToast({ title: `“${task.name}” ${session ? "has started" : "is queued"}`, action });
}

function giveBack(draft: Draft, waiting: boolean): void {
  if (waiting && !useDialog.getState()) return reopenDraft(draft);
  keepDraft(draft);
  showFailure("The task did not start", draft.error, {
    id: draft.id,
    action: { label: "Edit and try again", run: () => reopenDraft(draft) },
  });
}
