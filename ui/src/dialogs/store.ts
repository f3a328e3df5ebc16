import { flushSync } from "react-dom";
import { create } from "zustand";
import type {
  MatchedLine,
  Project,
  ScriptKind,
  Session,
  SessionMatches,
  Task,
} from "../api/generated";
import type { FileId } from "../editor/drafts";
import type { HealthPage } from "../health/trouble";
import type { Draft } from "../new-task/draft";
import type { PromptDraft } from "../prompts/drafts";
import type { Section } from "../settings/fields";
import type { FailedClosing } from "../tasks/closing";
import type { Step } from "../turns/wording";
import { blockPaneFocus } from "../workspace/focus";

export type OpenDialog =
  | { kind: "add-project" | "agents"; machine?: string }
  | { kind: "machines" | "add-machine" }
  | { kind: "machine"; name: string; toUpgrade?: boolean }
  | { kind: "remove-project" | "locate-project"; project: Project }
  | { kind: "new-task"; draft: Draft }
  | { kind: "rename-task" | "land" | "land-several" | "pull-request"; task: Task }
  | { kind: "close-task"; task: Task; failed?: FailedClosing }
  | { kind: "restore-task" }
  | { kind: "scripts"; task: Task; toRun?: ScriptKind }
  | { kind: "rename-session" | "close-session" | "restart-session"; session: Session }
  | { kind: "why" | "queue" | "request"; session: Session }
  | { kind: "compose"; draft: PromptDraft }
  | { kind: "paste"; text: string; paste: () => void }
  | { kind: "environment"; session?: Session; machine?: string }
  | { kind: "settings"; section?: Section; field?: string }
  | { kind: "quick-open"; task: Task }
  | { kind: "unsaved"; file: FileId }
  | { kind: "rewind"; step: Step }
  | { kind: "cost" }
  | { kind: "health"; page?: HealthPage; machine?: string }
  | { kind: "budget"; scope: "day" | "project" | "task"; id: string | null; machine?: string }
  | { kind: "transcript"; matches: SessionMatches; line: MatchedLine }
  | { kind: "palette" | "search" | "shortcuts" }
  | { kind: "updates" };

/** One dialog at a time. */
export const useDialog = create<OpenDialog | null>(() => null);

/** What had the focus before the dialog, until it has it back. */
let opener: Element | null = null;

export function openDialog(dialog: OpenDialog): void {
  if (!useDialog.getState()) opener = document.activeElement;
  blockPaneFocus(true);
  useDialog.setState(dialog, true);
}

/** With `only`, closes that dialog and not one that the user has opened since. */
export function closeDialog(only?: OpenDialog | null): void {
  const open = useDialog.getState();
  if (!open || (only !== undefined && only !== open)) return;
  useDialog.setState(null, true);
  blockPaneFocus(false);
}

/** Returns once the focus is back where it was, for a command that acts from there. */
export function closeDialogNow(): void {
  flushSync(() => closeDialog());
}

/** Someone working in the sidebar by keyboard stays there. Otherwise the pane takes the focus. */
export function returnFocus(): void {
  if (opener instanceof HTMLElement && opener.role === "treeitem") opener.focus();
  opener = null;
}
