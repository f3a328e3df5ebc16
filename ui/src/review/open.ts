import type { DiffScope } from "../api/generated";
import { showReview } from "../views/actions";
import { setDesk } from "./desks";

/** Shows the task's desk, at a file if one is named. */
export function openReview(task: string, scope: DiffScope, path?: string): void {
  setDesk(task, scope, path);
  showReview(task);
}
