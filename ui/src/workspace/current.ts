import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { ApiError, Machine } from "../api/generated";
import { projectsQuery, queryClient, sessionsQuery, tasksQuery } from "../api/queries";
import { pruneLayout } from "../layout/layout";
import { changeLayout, useLayout } from "../layout/store";
import { withAbsence, withoutActivity } from "../machines/absence";
import { useMachines } from "../machines/store";
import { sessionTabs } from "../sessions/tabs";
import { type Transition, useTransitions, withTransitions } from "../sessions/transitions";
import { arranged, type Facts, findPlace, type Place, sessionsOf } from "./place";

/** `facts` is undefined until all three lists have arrived, and outlasts a later failure. */
export function useFacts(): { facts: Facts | undefined; error: ApiError | null } {
  const projects = useQuery(projectsQuery);
  const tasks = useQuery(tasksQuery);
  const sessions = useQuery(sessionsQuery);
  const transitions = useTransitions();
  const machines = useMachines();
  const facts = useMemo(
    () =>
      projects.data &&
      tasks.data &&
      sessions.data &&
      asShown(
        { projects: projects.data, tasks: tasks.data, sessions: sessions.data },
        transitions,
        machines,
      ),
    [projects.data, tasks.data, sessions.data, transitions, machines],
  );
  return { facts, error: projects.error ?? tasks.error ?? sessions.error };
}

export function usePlace(facts: Facts): Place {
  const selection = useLayout((layout) => layout.selection);
  const arrangements = useLayout((layout) => layout.arrangements);
  const gridOpen = useLayout((layout) => layout.gridOpen);
  const views = useLayout((layout) => layout.views);
  return useMemo(
    // `facts` lags the cache by a tick, in which the layout may already point at a new session.
    () => findPlace({ selection, arrangements, gridOpen, views }, currentFacts() ?? facts),
    [selection, arrangements, gridOpen, views, facts],
  );
}

export function currentFacts(): Facts | undefined {
  const projects = queryClient.getQueryData(projectsQuery.queryKey);
  const tasks = queryClient.getQueryData(tasksQuery.queryKey);
  const sessions = queryClient.getQueryData(sessionsQuery.queryKey);
  if (!projects || !tasks || !sessions) return undefined;
  return asShown({ projects, tasks, sessions }, useTransitions.getState(), useMachines.getState());
}

function asShown(listed: Facts, transitions: Transition[], machines: Machine[]): Facts {
  const sessions = withTransitions(listed.sessions, transitions);
  return {
    projects: withAbsence(listed.projects, machines),
    tasks: withAbsence(listed.tasks, machines),
    sessions: withAbsence(sessions, machines, withoutActivity),
  };
}

export function currentPlace(): Place | undefined {
  const facts = currentFacts();
  return facts && findPlace(useLayout.getState(), facts);
}

/** A task's tabs and panes, whether or not it is in front. */
export function placeOf(task: string): Place {
  const sessions = sessionsOf(currentFacts()?.sessions ?? [], task);
  return arranged(sessions, useLayout.getState().arrangements[task]);
}

/** Keeps the saved layout no larger than what exists. */
export function forgetWhatHasGone(): void {
  const facts = currentFacts();
  if (!facts) return;
  const ids = new Set([...facts.projects, ...facts.tasks, ...facts.sessions].map(({ id }) => id));
  const tabsOf = (task: string) => [...sessionTabs(sessionsOf(facts.sessions, task)).keys()];
  changeLayout(pruneLayout(useLayout.getState(), (id) => ids.has(id), tabsOf));
}
