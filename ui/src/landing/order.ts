import type { Task } from "../api/generated";

/** Swaps `id` with its neighbour. At an end of the list it stays. */
export function moved(order: string[], id: string, step: 1 | -1): string[] {
  const from = order.indexOf(id);
  const neighbour = from < 0 ? undefined : order[from + step];
  return neighbour === undefined ? order : order.with(from, neighbour).with(from + step, id);
}

/** What `task` would conflict with, after the tasks `before` it have landed. */
export function obstaclesOf({ clashes }: Task, before: Task[]): string[] {
  const clashesWith = (id: string | null) => clashes.some((clash) => clash.task === id);
  const names = before.filter(({ id }) => clashesWith(id)).map(({ name }) => `“${name}”`);
  return clashesWith(null) ? ["its base", ...names] : names;
}
