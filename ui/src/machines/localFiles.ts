import type { ApiError } from "../api/generated";
import { describeError } from "../design/wording";
import { showToast } from "../toasts/show";

/** A path on this machine would name nothing on another, or the wrong file. */
export function localFilesRefusal(machine: string): ApiError {
  return {
    kind: "invalid",
    message: `this session is on ${machine}, which cannot read this machine's files`,
    remedy: "Copy them there first, as with `scp`. An image on the clipboard can be pasted",
  };
}

export function refuseDrop(machine: string): void {
  const title = "Could not take the files";
  const lines = describeError(localFilesRefusal(machine));
  showToast({ id: title, title, lines, tone: "warning" });
}

/** What a session on another machine says while files are dragged over it. */
export function dropWarning(machine: string | undefined): string | undefined {
  return machine && `${machine} cannot read this machine's files`;
}
