import { useLayoutEffect } from "react";
import { AgentsDialog } from "../agents/AgentsDialog";
import { EnvironmentDialog } from "../environment/EnvironmentDialog";
import { NewTaskDialog } from "../new-task/NewTaskDialog";
import { AddProjectDialog, RemoveProjectDialog } from "../projects/ProjectDialogs";
import {
  CloseSessionDialog,
  RenameSessionDialog,
  RestartSessionDialog,
} from "../sessions/SessionDialogs";
import { CloseTaskDialog, RenameTaskDialog } from "../tasks/TaskDialogs";
import { PasteDialog } from "../terminal/input/PasteDialog";
import type { Facts } from "../workspace/place";
import { returnFocus, useDialog } from "./store";

export function Dialogs({ facts }: { facts: Facts }) {
  const dialog = useDialog();
  useLayoutEffect(() => {
    if (!dialog) returnFocus();
  }, [dialog]);
  if (!dialog) return null;
  switch (dialog.kind) {
    case "add-project":
      return <AddProjectDialog />;
    case "remove-project":
      return <RemoveProjectDialog project={dialog.project} />;
    case "new-task":
      return (
        <NewTaskDialog key={dialog.draft.id} initial={dialog.draft} projects={facts.projects} />
      );
    case "rename-task":
      return <RenameTaskDialog task={dialog.task} />;
    case "close-task":
      return <CloseTaskDialog task={dialog.task} sessions={facts.sessions} />;
    case "rename-session":
      return <RenameSessionDialog session={dialog.session} />;
    case "close-session":
      return <CloseSessionDialog session={dialog.session} />;
    case "restart-session":
      return <RestartSessionDialog session={dialog.session} />;
    case "paste":
      return <PasteDialog text={dialog.text} paste={dialog.paste} />;
    case "environment":
      return <EnvironmentDialog session={dialog.session} />;
    case "agents":
      return <AgentsDialog />;
  }
}
