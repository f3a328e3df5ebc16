import { create } from "zustand";

export interface Question {
  text: string;
  regex: boolean;
  match_case: boolean;
}

/** Where the user is in a task's Files panel. */
interface Browsing {
  expanded: string[];
  cursor?: string;
  question: Question;
}

const FRESH: Browsing = { expanded: [], question: { text: "", regex: false, match_case: false } };
const MOST_TASKS = 50;

/** By task, the latest last. */
const useAll = create(() => new Map<string, Browsing>());

export const browsingOf = (task: string) => useAll.getState().get(task) ?? FRESH;

export function useBrowsing<Key extends keyof Browsing>(task: string, key: Key): Browsing[Key] {
  return useAll((all) => (all.get(task) ?? FRESH)[key]);
}

export function browse(task: string, change: Partial<Browsing>): void {
  const others = [...useAll.getState()].filter(([id]) => id !== task).slice(1 - MOST_TASKS);
  useAll.setState(new Map([...others, [task, { ...browsingOf(task), ...change }]]), true);
}

/** Whether the search field should take the keyboard. */
export const useSearchWanted = create(() => false);
