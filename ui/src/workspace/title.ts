import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import type { Place } from "./place";

export function useWindowTitle({ project, task, session, grid }: Place): void {
  const names = grid ? ["All agents"] : [(task ?? session)?.name, project?.name];
  const title = [...names, "Berth"].filter(Boolean).join(" — ");
  useEffect(() => {
    document.title = title;
    void getCurrentWindow().setTitle(title);
  }, [title]);
}
