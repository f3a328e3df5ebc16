import type { Project, Session, Task } from "../api/generated";
import { agentsQuery, queryClient } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { useLayout } from "../layout/store";
import { isAway } from "../machines/absence";
import { dismissToast } from "../toasts/show";
import { currentFacts, currentPlace } from "../workspace/current";
import type { Draft } from "./draft";

const MOST_UNSENT = 20;

/** Drafts that were dismissed or that failed to start, oldest first. The oldest are dropped. */
let unsent: Draft[] = [];

export function keepDraft(draft: Draft): void {
  unsent = [...unsent, draft].slice(-MOST_UNSENT);
}

/** For a task that will never start. Returns whether it had a prompt to keep. */
export function keepPrompt({ project, prompt }: Task): boolean {
  if (prompt) keepDraft(freshDraft({ project, prompt }));
  return Boolean(prompt);
}

export function reopenDraft(draft: Draft): void {
  unsent = unsent.filter(({ id }) => id !== draft.id);
  dismissToast(draft.id);
  openDialog({ kind: "new-task", draft });
}

/** Opens the dialog for `project`, or the one in front, with its latest unsent draft if any. */
export function openNewTask(project?: Project): void {
  const target = project ?? currentPlace()?.project ?? currentFacts()?.projects[0];
  if (!target) return openDialog({ kind: "add-project" });
  reopenDraft(draftFor({ project: target.id }));
}

/** What opens the dialog for a fork of this session's conversation, if it can be forked. */
export function forkOf(session: Session): (() => void) | undefined {
  const agents = queryClient.getQueryData(agentsQuery(session.machine).queryKey)?.agents;
  const forks = agents?.some(({ name, forks }) => forks && name === session.agent);
  const task = currentFacts()?.tasks.find(({ id }) => id === session.task);
  if (!forks || !task || isAway(task) || session.activity.conversation === null) return undefined;
  const start = { project: task.project, fork: session.id, name: `${task.name} fork` };
  return () => reopenDraft(draftFor(start));
}

type Start = Pick<Draft, "project"> & Partial<Draft>;

function draftFor(start: Start): Draft {
  const fits = ({ project, fork }: Draft) => project === start.project && fork === start.fork;
  return unsent.findLast(fits) ?? freshDraft(start);
}

function freshDraft(start: Start): Draft {
  return {
    id: crypto.randomUUID(),
    prompt: "",
    agent: useLayout.getState().lastAgent,
    others: [],
    source: "base",
    start: "",
    name: "",
    inPlace: false,
    ...start,
  };
}
