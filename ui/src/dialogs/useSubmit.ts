import { useState } from "react";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { showFailure } from "../toasts/show";
import { closeDialog, useDialog } from "./store";

/**
 * Runs a dialog's work and closes the dialog when it succeeds. A failure shows in the dialog, or
 * as a toast titled `failure` if the user did not wait.
 */
export function useSubmit(failure: string) {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<ApiError | null>(null);
  const attempt = async (work: () => Promise<unknown>) => {
    const dialog = useDialog.getState();
    setPending(true);
    try {
      await work();
      closeDialog(dialog);
    } catch (thrown) {
      if (useDialog.getState() === dialog) setError(toApiError(thrown));
      else showFailure(failure, thrown);
    }
    setPending(false);
  };
  return { pending, error, submit: (work: () => Promise<unknown>) => void attempt(work) };
}
