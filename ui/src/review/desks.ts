// Each task's desk keeps its diff and its place while something else is on screen.

import { useLayoutEffect } from "react";
import { create } from "zustand";
import type { DiffScope } from "../api/generated";
import { withNewest } from "./newest";
import { BASE, scopeId } from "./scopes";
import { Sheet } from "./sheet/sheet";

export interface Desk {
  scope: DiffScope;
  sheet: Sheet;
  /** A file to go to, once the diff has arrived. */
  heading?: string;
}

const MOST_DESKS = 20;

/** By task. */
const useDesks = create<Record<string, Desk>>(() => ({}));

export const deskOf = (task: string): Desk | undefined => useDesks.getState()[task];

export function setDesk(task: string, scope: DiffScope, heading?: string): void {
  const before = deskOf(task);
  const sheet = before && scopeId(before.scope) === scopeId(scope) ? before.sheet : new Sheet(task);
  useDesks.setState(
    (desks) => withNewest(desks, task, { scope, sheet, heading }, MOST_DESKS),
    true,
  );
}

export function useDesk(task: string): Desk | undefined {
  const desk = useDesks((desks) => desks[task]);
  useLayoutEffect(() => {
    if (!desk) setDesk(task, BASE);
  }, [task, desk]);
  return desk;
}
