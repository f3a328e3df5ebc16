import { QueryClient, queryOptions } from "@tanstack/react-query";
import { paced } from "../usage/paced";
import { call } from "./call";
import type { ApiError, CoreEvent, Session } from "./generated";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // Events say when an answer is stale, and the core is reachable without a network.
    queries: { staleTime: Infinity, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: () => call("project.list", {}),
});

export const tasksQuery = queryOptions({
  queryKey: ["tasks"],
  queryFn: () => call("task.list", { closed: "kept" }),
});

export const sessionsQuery = queryOptions({
  queryKey: ["sessions"],
  queryFn: () => call("session.list", { scope: "open" }),
});

export const launchesQuery = queryOptions({
  queryKey: ["launches"],
  queryFn: () => call("launch.list", {}),
});

export const incidentsQuery = queryOptions({
  queryKey: ["incidents"],
  queryFn: () => call("incident.list", {}),
});

/**
 * Waits for the login shell, so no screen may wait for it. No event reports a newly installed
 * agent, so this is asked again whenever it is shown.
 */
export const agentsQuery = (machine?: string) =>
  queryOptions({
    queryKey: ["agents", machine],
    queryFn: () => call("agent.list", {}, machine),
    staleTime: 0,
  });

export const environmentQuery = (agent: string | undefined, machine: string | undefined) =>
  queryOptions({
    queryKey: ["environment", agent, machine],
    queryFn: () => call("environment.get", { agent }, machine),
    staleTime: 0,
  });

/** No event reports a new branch, so this is asked again whenever it is shown. */
export const folderQuery = (project: string) =>
  queryOptions({
    queryKey: ["folder", project],
    queryFn: () => call("project.inspect", { project }),
    staleTime: 0,
  });

export const promptsQuery = (session: string) =>
  queryOptions({
    queryKey: ["prompts", session],
    queryFn: () => call("prompt.list", { session }),
  });

/** A task's first prompt joins it with no event, so this is asked again whenever it is shown. */
export const historyQuery = queryOptions({
  queryKey: ["history"],
  queryFn: () => call("prompt.history", {}),
  staleTime: 0,
});

/** Asked again at each change of state, and whenever it is shown: no event reports a process. */
export const explanationQuery = ({ id, activity }: Session) =>
  queryOptions({
    queryKey: ["explanation", id, activity.since],
    queryFn: () => call("activity.explain", { session: id }),
    staleTime: 0,
    gcTime: 60_000,
  });

const SUBJECTS = [
  "projects",
  "tasks",
  "sessions",
  "prompts",
  "explanation",
  "agents",
  "environment",
  "folder",
  "usage",
  "turns",
  "worktree",
  "review",
  "files",
  "disk",
  "incidents",
  "launches",
  "core",
  "settings",
] as const;

export type Subject = (typeof SUBJECTS)[number];

type List = Extract<Subject, "projects" | "tasks" | "sessions">;

export const STALE_AFTER: Record<CoreEvent["type"], readonly Subject[]> = {
  projects_changed: ["projects", "usage"],
  tasks_changed: ["tasks", "usage"],
  sessions_changed: ["sessions"],
  prompts_changed: ["prompts"],
  // The status says nothing of ignored files, which a turn may have changed.
  turns_changed: ["turns", "files"],
  worktree_changed: ["worktree", "files"],
  review_changed: ["review"],
  usage_changed: ["usage"],
  settings_changed: ["agents", "environment", "usage", "settings"],
  // Only the Health view shows jobs, and it asks by itself.
  upkeep_changed: [],
  incidents_changed: ["incidents"],
  launches_changed: ["launches"],
  // They are kept outside this cache.
  machines_changed: [],
  lagged: SUBJECTS,
  shutting_down: [],
};

export async function refresh(subjects: readonly Subject[] = SUBJECTS): Promise<void> {
  if (subjects.includes("usage")) refreshUsage();
  await Promise.all(subjects.filter((subject) => subject !== "usage").map(askAgain));
}

async function askAgain(subject: Subject): Promise<void> {
  // Invalidating alone would accept a first answer that was on its way before the change.
  const queryKey = [subject];
  await Promise.all([
    queryClient.cancelQueries({ queryKey, type: "active" }, { revert: false, silent: true }),
    // Nothing asks these again, and one that still counted as fetching would never be collected.
    queryClient.cancelQueries({ queryKey, type: "inactive" }),
  ]);
  await queryClient.invalidateQueries({ queryKey });
}

/** Busy agents change it several times a second. */
const refreshUsage = paced(async () => {
  // A turn's last call is counted after the turn has ended.
  await Promise.all([
    askAgain("usage"),
    queryClient.invalidateQueries({ queryKey: ["turns", "list"] }),
  ]);
}, 1000);

/** Adds what a call has just made to its list, so that it can be selected at once. */
export function remember<Item extends { id: string }>(subject: List, item: Item): void {
  queryClient.setQueryData<Item[]>([subject], (items) =>
    !items || items.some(({ id }) => id === item.id) ? items : [...items, item],
  );
  void refresh([subject]);
}

/** Takes what a call has just closed off its list, without waiting for the event. */
export function forget(subject: List, id: string): void {
  queryClient.setQueryData<{ id: string }[]>([subject], (items) =>
    items?.filter((item) => item.id !== id),
  );
  void refresh([subject]);
}
