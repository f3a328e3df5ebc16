// Tasks that an agent has started, under the task in which it runs.

import type { Task } from "../api/generated";

export interface Relative {
  task: Task;
  /** 0 for one whose parent is not among them. */
  depth: number;
  hasChildren: boolean;
}

/** Each is followed by its descendants. Otherwise their order is kept. */
export function inTreeOrder(tasks: Task[]): Relative[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const roots = tasks.filter(({ parent }) => !ids.has(parent?.task ?? ""));
  const children = childrenByParent(tasks);
  return roots.flatMap((root) => withDescendants(root, 0, children));
}

/** Those below a closed task count too, if that is among `tasks`. */
export function openDescendants(task: Task, tasks: Task[]): Task[] {
  return withDescendants(task, 0, childrenByParent(tasks))
    .slice(1)
    .map((relative) => relative.task)
    .filter(({ state }) => state !== "closed");
}

/** The ids of its parent, that one's parent and so on, as far as `tasks` tell. */
export function ancestorsOf({ parent }: Pick<Task, "parent">, tasks: Task[]): string[] {
  if (!parent?.task) return [];
  const above = tasks.find(({ id }) => id === parent.task);
  return [parent.task, ...(above ? ancestorsOf(above, tasks) : [])];
}

/** Leaves out what is below a collapsed task, but for the way down to the selected one. */
export function withoutCollapsed(
  relatives: Relative[],
  collapsed: string[],
  selected?: string,
): Relative[] {
  if (collapsed.length === 0) return relatives;
  const tasks = relatives.map(({ task }) => task);
  const chosen = tasks.find(({ id }) => id === selected);
  const way = chosen ? [chosen.id, ...ancestorsOf(chosen, tasks)] : [];
  const hiding = tasks.filter(({ id }) => collapsed.includes(id));
  const hidden = new Set(
    hiding
      .flatMap((task) => withDescendants(task, 0, childrenByParent(tasks)).slice(1))
      .map(({ task }) => task.id),
  );
  return relatives.filter(({ task }) => way.includes(task.id) || !hidden.has(task.id));
}

/** Whether some task's parent has been closed, and so is not among them. */
export function hasOrphans(tasks: Task[]): boolean {
  const ids = new Set(tasks.map(({ id }) => id));
  return tasks.some(({ parent }) => parent?.task && !ids.has(parent.task));
}

function childrenByParent(tasks: Task[]): Map<string, Task[]> {
  const children = new Map<string, Task[]>();
  for (const task of tasks) {
    const parent = task.parent?.task;
    if (parent) children.set(parent, [...(children.get(parent) ?? []), task]);
  }
  return children;
}

function withDescendants(task: Task, depth: number, children: Map<string, Task[]>): Relative[] {
  const own = children.get(task.id) ?? [];
  const below = own.flatMap((child) => withDescendants(child, depth + 1, children));
  return [{ task, depth, hasChildren: own.length > 0 }, ...below];
}
