import { Copy, SquareArrowOutUpRight } from "lucide-react";
import { call } from "../api/call";
import { copyText } from "../design/clipboard";
import type { MenuItem } from "../design/Menu";
import { showSide } from "../side/store";
import { showEditor } from "../terminal/links/target";
import { showFailure } from "../toasts/show";
import { useSearchWanted } from "./store";

/** An empty path is the worktree. */
export function openInOwnEditor(task: string, path: string, line?: number): Promise<void> {
  return call("document.open", { task, path, line }).then(showEditor, (error: unknown) => {
    showFailure("Could not open your editor", error);
  });
}

export function pathMenu(task: string, path: string): MenuItem[] {
  return [
    {
      label: "Open in my editor",
      icon: SquareArrowOutUpRight,
      run: () => openInOwnEditor(task, path),
    },
    { label: "Copy path", icon: Copy, run: () => copyText(path) },
  ];
}

export function searchInFiles(): void {
  showSide("files", { focus: false });
  useSearchWanted.setState(true, true);
}
