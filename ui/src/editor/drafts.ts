// Edits that are not saved yet. They are part of the layout, so they outlast the window.

import * as v from "valibot";
import type { Document } from "../api/generated";

export interface FileId {
  task: string;
  path: string;
}

export const draftSchema = v.object({
  task: v.string(),
  path: v.string(),
  text: v.string(),
  /** That of the file which the user began to edit. */
  version: v.string(),
  /** When its task was first seen to have gone. */
  orphanedAt: v.optional(v.number()),
});

export type Draft = v.InferOutput<typeof draftSchema>;

/** As long as a removed task can be restored. */
const ORPHAN_MS = 14 * 24 * 60 * 60 * 1000;
/** The core takes a layout of 1 MiB. */
const MOST_BYTES = 800 * 1024;

export const isSameFile = (a: FileId, b: FileId) => a.task === b.task && a.path === b.path;

/** Whether saving it would undo a change that the user has not seen. */
export function clashes(draft: Draft, disk: Document): boolean {
  return disk.kind !== "text" || (disk.version !== draft.version && disk.text !== draft.text);
}

export function ageDrafts(
  drafts: Draft[],
  exists: (task: string) => boolean,
  now: number,
): Draft[] {
  return drafts.flatMap(({ orphanedAt = now, ...draft }) => {
    if (exists(draft.task)) return draft;
    return now - orphanedAt < ORPHAN_MS ? { ...draft, orphanedAt } : [];
  });
}

const sizes = new WeakMap<Draft, number>();

function sizeOf(draft: Draft): number {
  if (draft.text.length > MOST_BYTES) return Infinity;
  const size = sizes.get(draft) ?? new TextEncoder().encode(JSON.stringify(draft)).length;
  sizes.set(draft, size);
  return size;
}

/** Those that the saved layout has room for. The oldest come first, so none loses its place. */
export function draftsThatFit(drafts: Draft[]): Draft[] {
  let room = MOST_BYTES;
  return drafts.filter((draft) => {
    const fits = sizeOf(draft) <= room;
    if (fits) room -= sizeOf(draft);
    return fits;
  });
}
