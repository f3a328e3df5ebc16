import { create } from "zustand";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { useSettingsFile } from "../settings/current";
import { showFailure } from "../toasts/show";
import { currentPlace } from "../workspace/current";

interface LaunchFailure {
  /** The task, or the session without one, whose pane explains it. */
  owner: string;
  title: string;
  error: ApiError;
  retry: () => Promise<void>;
}

/** Only the latest is kept. */
export const useLaunchFailure = create<LaunchFailure | null>(() => null);

export function clearLaunchFailure(): void {
  useLaunchFailure.setState(null, true);
}

// A failure that blames the settings is no longer true once they can be read.
useSettingsFile.subscribe(({ error }) => {
  if (!error && useLaunchFailure.getState()?.error.kind === "settings") clearLaunchFailure();
});

/** Explains the failure in its pane, or in a toast if that pane is not in front. */
export function reportLaunchFailure(failure: Omit<LaunchFailure, "error">, thrown: unknown): void {
  const place = currentPlace();
  if ((place?.task ?? place?.session)?.id === failure.owner) {
    useLaunchFailure.setState({ ...failure, error: toApiError(thrown) }, true);
  } else {
    showFailure(failure.title, thrown);
  }
}
