import type { DiffScope } from "../api/generated";
import { showView } from "../views/actions";
import { deskOf, setDesk } from "./desks";
import { prefetchDiff } from "./queries";
import { BASE } from "./scopes";

/** Shows the task's desk, by default as it was left, and at a file if one is named. */
export function openReview(task: string, scope?: DiffScope, path?: string): void {
  const chosen = scope ?? deskOf(task)?.scope ?? BASE;
  setDesk(task, chosen, path);
  // So that git works while the desk is drawn.
  prefetchDiff(task, chosen);
  showView(task, { kind: "review" });
}
