import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";
import type { GetScripts } from "../api/generated";

/** No event reports an edit to the project's own file, so this is asked again whenever it is shown. */
export const scriptsQuery = (owner: GetScripts, machine?: string) =>
  queryOptions({
    queryKey: ["worktree", "scripts", owner, machine],
    queryFn: () => call("scripts.get", owner, machine),
    staleTime: 0,
  });
