import { create } from "zustand";
import { useLink } from "./store";

/** A core that makes way for a newer one is back well within this. */
const GRACE_MS = 1500;

/** Whether the core's absence is worth showing. */
export const useIsAway = create(() => false);

let timer: ReturnType<typeof setTimeout> | undefined;

useLink.subscribe(({ state }, before) => {
  if (state === before.state) return;
  clearTimeout(timer);
  if (state === "connecting") timer = setTimeout(() => useIsAway.setState(true, true), GRACE_MS);
  else useIsAway.setState(state !== "connected", true);
});
