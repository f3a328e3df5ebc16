import { useEffect, useEffectEvent, useRef, useState } from "react";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { dismissToast, showFailure } from "../toasts/show";

/** Keeps a refusal for its row to show, and moves it to a toast when the row goes. */
export function useChange(name: string) {
  const [error, setError] = useState<ApiError | null>(null);
  const shown = useRef(false);
  const title = `Could not change “${name}”`;
  const toast = (thrown: unknown) => showFailure(title, thrown);
  const onLeave = useEffectEvent(() => error && toast(error));
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
      onLeave();
    };
  }, []);
  /** Resolves with whether it worked. */
  const attempt = async (change: () => Promise<void>): Promise<boolean> => {
    try {
      await change();
      setError(null);
      dismissToast(title);
      return true;
    } catch (thrown) {
      if (shown.current) setError(toApiError(thrown));
      else toast(thrown);
      return false;
    }
  };
  return { error, attempt, clearError: () => setError(null) };
}
