import type { DiffScope } from "../api/generated";

/** Shows the task's desk, at a file if one is named. */
export function openReview(_task: string, _scope: DiffScope, _path?: string): void {}
