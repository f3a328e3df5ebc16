import { create } from "zustand";
import { changeLayout, useLayout } from "../layout/store";
import { type Draft, type FileId, isSameFile } from "./drafts";

const find = (drafts: Draft[], file: FileId) => drafts.find((draft) => isSameFile(draft, file));

export const draftOf = (file: FileId) => find(useLayout.getState().drafts, file);

export const useDraft = (file: FileId) => useLayout(({ drafts }) => find(drafts, file));

export function setDraft(draft: Draft): void {
  const { drafts } = useLayout.getState();
  const at = drafts.findIndex((other) => isSameFile(other, draft));
  changeLayout({ drafts: at < 0 ? [...drafts, draft] : drafts.with(at, draft) });
}

export function dropDraft(file: FileId): void {
  changeLayout({ drafts: useLayout.getState().drafts.filter((draft) => !isSameFile(draft, file)) });
}

/** Counts from 1. `length` characters are selected. */
export interface Spot {
  line: number;
  column?: number;
  length?: number;
}

/** Where the editor is to go, once it shows that file. */
export const useJump = create<(FileId & Spot) | null>(() => null);
