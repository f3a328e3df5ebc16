import { useQuery } from "@tanstack/react-query";
import type { Task } from "../api/generated";
import { tasksQuery } from "../api/queries";
import { ancestorsOf } from "./family";
import { everyTaskQuery } from "./queries";

/** Their ids. Closed tasks are read only if the line leads through one. */
export function useAncestors(task: Task | undefined): string[] {
  const open = useQuery({ ...tasksQuery, enabled: Boolean(task?.parent) }).data ?? [];
  const known = task ? ancestorsOf(task, open) : [];
  const enabled = known.some((ancestor) => !open.some(({ id }) => id === ancestor));
  const { data: all } = useQuery({ ...everyTaskQuery, enabled });
  return task && enabled && all ? ancestorsOf(task, all) : known;
}
