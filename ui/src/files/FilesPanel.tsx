import type { Task } from "../api/generated";

export function FilesPanel(_props: { task: Task }) {
  return null;
}
