import { useState } from "react";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { useDialog } from "../dialogs/store";
import { showFailure, showToast } from "../toasts/show";
import { loadMachines } from "./store";

type Attempt = { isPending?: true; isDone?: true; error?: ApiError };

export type Install = ReturnType<typeof useInstall>;

/** An install goes on if its dialog is closed, and a toast then tells how it ended. */
export function useInstall(machine: string) {
  const [tarball, setTarball] = useState("");
  const [attempt, setAttempt] = useState<Attempt>({});
  const run = async () => {
    const dialog = useDialog.getState();
    const isWatched = () => useDialog.getState() === dialog;
    setAttempt({ isPending: true });
    try {
      await call("machine.install", { machine, tarball: tarball.trim() || undefined });
      await loadMachines();
      setAttempt({ isDone: true });
      if (!isWatched()) showToast({ title: `Berth is installed on ${machine}` });
    } catch (thrown) {
      setAttempt({ error: toApiError(thrown) });
      if (!isWatched()) showFailure(`Could not install Berth on ${machine}`, thrown);
    }
  };
  return { ...attempt, tarball, setTarball, start: () => void run() };
}
