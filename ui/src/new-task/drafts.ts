import type { Project } from "../api/generated";
import { openDialog } from "../dialogs/store";
import { useLayout } from "../layout/store";
import { dismissToast } from "../toasts/show";
import { currentFacts, currentPlace } from "../workspace/current";
import type { Draft } from "./draft";

const MOST_UNSENT = 20;

/** Drafts that were dismissed or that failed to start, oldest first. The oldest are dropped. */
let unsent: Draft[] = [];

export function keepDraft(draft: Draft): void {
  unsent = [...unsent, draft].slice(-MOST_UNSENT);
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
  reopenDraft(
    unsent.findLast((draft) => draft.project === target.id) ?? {
      id: crypto.randomUUID(),
      project: target.id,
      prompt: "",
      agent: useLayout.getState().lastAgent,
      base: "",
      name: "",
      inPlace: false,
    },
  );
}
