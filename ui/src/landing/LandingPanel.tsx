import type { Task } from "../api/generated";

export function LandingPanel(_props: { task: Task }) {
  return null;
}
