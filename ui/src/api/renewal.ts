// Busy agents announce changes many times a second. What these cost must not grow with their number.

import type { Query } from "@tanstack/react-query";
import { paced, rested } from "../usage/paced";
import { queryClient, refresh, type Subject } from "./queries";

const LIST_REST_MS = 100;
const DETAIL_REST_MS = 250;

const BUSY: Partial<Record<Subject, () => void>> = {
  // The title and the badge count who is waiting, even while the window is hidden.
  sessions: rested(() => renewAll("sessions"), LIST_REST_MS),
  tasks: rested(() => renewAll("tasks"), LIST_REST_MS),
  prompts: paced(() => renewAll("prompts"), DETAIL_REST_MS),
  turns: paced(() => renewAll("turns"), DETAIL_REST_MS),
  files: paced(() => renewAll("files"), DETAIL_REST_MS),
  worktree: paced(() => renewAll("worktree"), DETAIL_REST_MS),
};

/** For an event. After the user's own action, `refresh` asks at once. */
export function noteChanged(subjects: readonly Subject[]): void {
  for (const subject of subjects) BUSY[subject]?.();
  void refresh(subjects.filter((subject) => !BUSY[subject]));
}

/** For a core that has come back. It includes the questions that no event renews. */
export function retryFailed(): void {
  void queryClient.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
}

/** Those whose answer was on its way at a change. */
const overtaken = new WeakSet<Query>();

function renewAll(subject: Subject): void {
  queryClient
    .getQueryCache()
    .findAll({ queryKey: [subject] })
    .forEach(renew);
}

/** Never cancels: with changes faster than answers, none would be shown, and the core makes them all. */
function renew(query: Query): void {
  if (query.state.fetchStatus !== "idle") overtaken.add(query);
  else void queryClient.invalidateQueries({ predicate: (other) => other === query });
}

queryClient.getQueryCache().subscribe(({ query }) => {
  if (query.state.fetchStatus === "idle" && overtaken.delete(query))
    queueMicrotask(() => renew(query));
});
