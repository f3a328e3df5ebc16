import type { LandingMethod } from "../api/generated";

export const METHODS: { value: LandingMethod; label: string; hint: string }[] = [
  { value: "merge", label: "Merge", hint: "Keeps its commits, and fast-forwards if it can." },
  { value: "squash", label: "Squash", hint: "Makes one commit of it all." },
  { value: "rebase", label: "Rebase", hint: "Puts its commits on top, one by one." },
];
