import { open } from "@tauri-apps/plugin-dialog";
import { Copy, FolderMinus, Plus } from "lucide-react";
import { call } from "../api/call";
import type { Project } from "../api/generated";
import { remember } from "../api/queries";
import { budgetItem } from "../budgets/menu";
import { copyText } from "../design/clipboard";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { openNewTask } from "../new-task/drafts";
import { whileWatching } from "../workspace/attention";
import { showProject } from "../workspace/navigation";

export async function addProject(path: string, machine?: string): Promise<void> {
  const { result: project, movedOn } = await whileWatching(call("project.add", { path }, machine));
  remember("projects", project);
  if (!movedOn) showProject(project);
}

/** Resolves with null if the user cancels. */
export function pickFolder(): Promise<string | null> {
  return open({ directory: true, title: "Project folder" });
}

export function projectMenu(project: Project): MenuItem[] {
  return [
    { label: "New task", icon: Plus, command: "task.new", run: () => openNewTask(project) },
    budgetItem("project", project.id),
    { label: "Copy path", icon: Copy, run: () => copyText(project.path) },
    {
      label: "Remove project",
      icon: FolderMinus,
      startsGroup: true,
      run: () => openDialog({ kind: "remove-project", project }),
    },
  ];
}
