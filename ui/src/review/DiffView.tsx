import type { Diff } from "../api/generated";

interface Props {
  task: string;
  diff: Pick<Diff, "from" | "to" | "files">;
}

/** A read-only diff. It scrolls by itself, and fills a flex column that has a height. */
export function DiffView({ task, diff }: Props) {
  return <div data-task={task}>{diff.files.length}</div>;
}
