import type { ChangedFile } from "../api/generated";
import { shownPath } from "../files/paths";

export function splitPath(path: string): { folder: string; name: string } {
  const shown = shownPath(path);
  const slash = shown.lastIndexOf("/");
  return { folder: shown.slice(0, slash + 1), name: shown.slice(slash + 1) };
}

export function changeOf({ old, new: now, old_path }: ChangedFile) {
  if (!old) return "Added";
  if (!now) return "Deleted";
  return old_path === null ? "Modified" : "Renamed";
}
