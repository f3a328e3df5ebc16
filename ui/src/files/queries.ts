// No event tells of a file that git ignores, so each of these is asked again whenever it is shown.

import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";

const WHEN_SHOWN = { staleTime: 0, gcTime: 60_000 };

export const entriesQuery = (task: string, path: string) =>
  queryOptions({
    queryKey: ["files", task, "folder", path],
    queryFn: () => call("document.list_folder", { task, path }),
    ...WHEN_SHOWN,
  });

export const documentQuery = (task: string, path: string) =>
  queryOptions({
    queryKey: ["files", task, "document", path],
    queryFn: () => call("document.read", { task, path }),
    ...WHEN_SHOWN,
  });

/** Too long to ask for at every change, or to compare with the last answer. */
export const pathsQuery = (task: string) =>
  queryOptions({
    queryKey: ["paths", task],
    queryFn: () => call("document.list_paths", { task }),
    structuralSharing: false,
    ...WHEN_SHOWN,
  });
