import {
  EyeOff,
  GitFork,
  Info,
  ListOrdered,
  ListPlus,
  Pencil,
  Play,
  RotateCw,
  Square,
  X,
} from "lucide-react";
import { interrupt } from "../activity/actions";
import { isInTurn } from "../activity/states";
import type { Session } from "../api/generated";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { isAway } from "../machines/absence";
import { forkOf } from "../new-task/drafts";
import { inGroups } from "../panes/menu";
import { openComposer } from "../prompts/drafts";
import { takesPrompts } from "../prompts/queue";
import { askToClose, askToRestart, canResume, resumeSession } from "./actions";

export function sessionMenu(session: Session): MenuItem[] {
  // Each of these needs its machine.
  if (isAway(session)) return [];
  return inGroups(agentItems(session), programItems(session));
}

function agentItems(session: Session): MenuItem[] {
  const prompted = takesPrompts(session);
  const fork = forkOf(session);
  const items: (MenuItem | false | undefined)[] = [
    canResume(session) && {
      label: "Resume the conversation",
      icon: Play,
      command: "session.resume",
      run: () => resumeSession(session),
    },
    prompted && {
      label: "Write a prompt",
      icon: ListPlus,
      command: "prompt.write",
      run: () => openComposer(session),
    },
    prompted && {
      label: "Prompt queue",
      icon: ListOrdered,
      command: "prompt.queue",
      run: () => openDialog({ kind: "queue", session }),
    },
    fork && { label: "Fork into a new task", icon: GitFork, command: "session.fork", run: fork },
    {
      label: "Explain the status",
      icon: Info,
      command: "activity.explain",
      run: () => openDialog({ kind: "why", session }),
    },
    isInTurn(session.activity) && {
      label: "Interrupt the agent",
      icon: Square,
      command: "activity.interrupt",
      run: () => interrupt(session),
    },
  ];
  return items.filter((item) => !!item);
}

function programItems(session: Session): MenuItem[] {
  return [
    {
      label: "Rename session",
      icon: Pencil,
      command: "session.rename",
      run: () => openDialog({ kind: "rename-session", session }),
    },
    {
      label: "Restart session",
      icon: RotateCw,
      command: "session.restart",
      run: () => askToRestart(session),
    },
    {
      label: "Withheld variables",
      icon: EyeOff,
      run: () => openDialog({ kind: "environment", session }),
    },
    { label: "Close session", icon: X, command: "session.close", run: () => askToClose(session) },
  ];
}
