import { create } from "zustand";

const MOST_REMEMBERED = 200;

/** The tasks whose descendants are hidden. */
export const useCollapsedTasks = create<string[]>(() => []);

export function setTaskCollapsed(task: string, collapsed: boolean): void {
  const others = useCollapsedTasks.getState().filter((id) => id !== task);
  useCollapsedTasks.setState(collapsed ? [...others, task].slice(-MOST_REMEMBERED) : others, true);
}
