import type { Task } from "../api/generated";
import { Notice } from "../design/Notice";
import { shownPath } from "../files/paths";
import { useLayout } from "../layout/store";

/** For a task that is about to close. */
export function UnsavedNotice({ task }: { task: Task }) {
  const drafts = useLayout((layout) => layout.drafts).filter((draft) => draft.task === task.id);
  if (drafts.length === 0) return null;
  const fate = task.in_place
    ? "Cancel and save them, if you want them."
    : "They come back, still unsaved, if you restore the task.";
  const paths = drafts.map(({ path }) => shownPath(path)).join("\n");
  return (
    <Notice
      tone="warning"
      title="The editor has changes that are not saved"
      lines={[paths, fate]}
    />
  );
}
