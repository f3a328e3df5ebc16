import type { Task } from "../api/generated";

export function ReviewDesk(_props: { task: Task }) {
  return null;
}
