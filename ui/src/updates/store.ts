import { create } from "zustand";
import type { ApiError, NewRelease, UpdateProgress } from "../api/generated";
import { useNewerCore } from "./releases";

export type Update =
  | { step: "unasked" | "checking" | "current" }
  | { step: "check-failed"; error: ApiError }
  | { step: "available"; found: NewRelease }
  | { step: "installing"; found: NewRelease; progress: UpdateProgress }
  | { step: "install-failed"; found: NewRelease; error: ApiError }
  | { step: "installed"; release: string };

/** Outside the dialog, so that an install goes on when that is closed. */
export const useUpdate = create<Update>(() => ({ step: "unasked" }));

/** How things stand, whoever installed the newer release. */
export function useStanding(): Update {
  const update = useUpdate();
  const release = useNewerCore();
  return release && update.step !== "installing" ? { step: "installed", release } : update;
}
