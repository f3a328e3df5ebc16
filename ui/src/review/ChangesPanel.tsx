import type { Task } from "../api/generated";

export function ChangesPanel(_props: { task: Task }) {
  return null;
}
