import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import type { Place } from "./place";

/** Redrawing the title bar would compete with drawing the task. */
const AFTER_SWITCH_MS = 80;

export function useWindowTitle({ project, task, session, grid }: Place): void {
  const names = grid ? ["All agents"] : [(task ?? session)?.name, project?.name];
  const title = [...names, "Berth"].filter(Boolean).join(" — ");
  useEffect(() => {
    const timer = setTimeout(() => {
      document.title = title;
      void getCurrentWindow().setTitle(title);
    }, AFTER_SWITCH_MS);
    return () => clearTimeout(timer);
  }, [title]);
}
