import { queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "../api/call";
import { queryClient } from "../api/queries";

export const STATUS_KEY = ["worktree", "status"];

export const statusQuery = (task: string) =>
  queryOptions({
    queryKey: [...STATUS_KEY, task],
    queryFn: () => call("worktree.status", { task }),
  });

/** Kept fresh only for the task on screen. What depends on the files follows its `revision`. */
export function useWorktreeStatus(task: string) {
  return useQuery(statusQuery(task));
}

/** As it was last seen, without asking. */
export function currentStatus(task: string) {
  return queryClient.getQueryData(statusQuery(task).queryKey);
}
