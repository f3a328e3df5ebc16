import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import type { Place } from "./place";

export function useWindowTitle({ project, task, session }: Place): void {
  const title = [(task ?? session)?.name, project?.name, "Berth"].filter(Boolean).join(" — ");
  useEffect(() => {
    document.title = title;
    void getCurrentWindow().setTitle(title);
  }, [title]);
}
