import { useQuery } from "@tanstack/react-query";
import type { Task } from "../api/generated";
import { sessionsQuery, tasksQuery } from "../api/queries";
import { useLayout } from "../layout/store";
import { useWorktreeStatus } from "../worktree/status";
import { standingOf, warningsOf } from "./standing";

const UNSAVED = "Unsaved edits in the editor will not land";

export function useStanding(task: Task) {
  const { data, error } = useWorktreeStatus(task.id);
  const status = error ? { revision: "", git: null, error, ports: [] } : data;
  const tasks = useQuery(tasksQuery).data ?? [];
  const { data: sessions = [] } = useQuery({
    ...sessionsQuery,
    select: (all) => all.filter((session) => session.task === task.id),
  });
  const hasDrafts = useLayout(({ drafts }) => drafts.some((draft) => draft.task === task.id));
  const circumstances = { task, status, sessions };
  return {
    git: status?.git ?? undefined,
    standing: standingOf(circumstances),
    warnings: [...warningsOf(circumstances, tasks), ...(hasDrafts ? [UNSAVED] : [])],
  };
}
