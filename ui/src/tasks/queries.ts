import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";

/** It walks the worktree, so it is asked once for each dialog. */
export const removalQuery = (task: string) =>
  queryOptions({
    queryKey: ["removal", task],
    queryFn: () => call("task.plan_removal", { task }),
    gcTime: 0,
  });

/** The tasks whose worktree was removed and can be brought back, the last closed first. */
export const restorableQuery = queryOptions({
  queryKey: ["tasks", "restorable"],
  queryFn: async () => {
    const tasks = await call("task.list", { closed: "restorable" });
    return tasks
      .filter(({ state, kept }) => state === "closed" && !kept)
      .toSorted((a, b) => (b.closed_at ?? 0) - (a.closed_at ?? 0));
  },
  gcTime: 0,
});

export const everyTaskQuery = queryOptions({
  queryKey: ["tasks", "all"],
  queryFn: () => call("task.list", { closed: "all" }),
  gcTime: 0,
});
