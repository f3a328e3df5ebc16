import { create } from "zustand";
import type { Session } from "../api/generated";
import { openDialog } from "../dialogs/store";
import { seatOf } from "../sessions/tabs";
import { currentFacts } from "../workspace/current";
import { sessionsOf } from "../workspace/place";
import { takesPrompts } from "./queue";

/** What has been typed and chosen in the composer. */
export interface PromptDraft {
  /** The seat of the session that it was begun for, which outlasts a resume; or null. */
  owner: string | null;
  text: string;
  /** The seats of the sessions that are to get it. */
  targets: string[];
}

const MOST_UNSENT = 50;

/** By owner, oldest first. The oldest are dropped. */
const useUnsent = create<ReadonlyMap<PromptDraft["owner"], PromptDraft>>(() => new Map());

/** Keeps it in place of its owner's last. One with no text is forgotten. */
export function keepPromptDraft(draft: PromptDraft): void {
  const drafts = [...useUnsent.getState()].filter(([owner]) => owner !== draft.owner);
  if (draft.text) drafts.push([draft.owner, draft]);
  useUnsent.setState(new Map(drafts.slice(-MOST_UNSENT)), true);
}

export function draftOf(owner: PromptDraft["owner"]): PromptDraft {
  return (
    useUnsent.getState().get(owner) ?? { owner, text: "", targets: owner === null ? [] : [owner] }
  );
}

export function useDraftText(owner: string): string {
  return useUnsent((unsent) => unsent.get(owner)?.text ?? "");
}

export function setDraftText(owner: string, text: string): void {
  keepPromptDraft({ ...draftOf(owner), text });
}

/** From a shell, the prompt is for the agent beside it. */
function targetFor(session: Session): Session | undefined {
  const beside = session.task ? sessionsOf(currentFacts()?.sessions ?? [], session.task) : [];
  return [session, ...beside].find(takesPrompts);
}

export function openComposer(session: Session | undefined): void {
  const target = session && targetFor(session);
  const owner = target ? seatOf(target) : null;
  openDialog({ kind: "compose", draft: draftOf(owner) });
}
