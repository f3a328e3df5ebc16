import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import { ON_WINDOWS } from "../app/platform";
import { onMachine } from "../machines/standing";
import type { Place } from "./place";

/** How long what is not the terminal waits, so as not to compete with drawing it. */
export const AFTER_SWITCH_MS = 80;

export function useWindowTitle({ project, task, session, grid }: Place, waiting: number): void {
  const names = grid
    ? ["All agents"]
    : [(task ?? session)?.name, project && onMachine(project.name, project.machine)];
  const where = [...names, "Berth"].filter(Boolean).join(" — ");
  const title = waiting > 0 ? `(${waiting}) ${where}` : where;
  useEffect(() => {
    const timer = setTimeout(() => {
      document.title = title;
      void getCurrentWindow().setTitle(title);
    }, AFTER_SWITCH_MS);
    return () => clearTimeout(timer);
  }, [title]);
}

/** On the dock's icon. Windows has no such count. */
export function useBadge(waiting: number): void {
  useEffect(() => {
    if (!ON_WINDOWS) void getCurrentWindow().setBadgeCount(waiting || undefined);
  }, [waiting]);
}
