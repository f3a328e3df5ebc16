import type { Task } from "../api/generated";

export function TurnsPanel(_props: { task: Task }) {
  return null;
}
