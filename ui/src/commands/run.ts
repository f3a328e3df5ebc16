import { SHELL } from "../agents/availability";
import { openDialog, useDialog } from "../dialogs/store";
import { openNewTask } from "../new-task/drafts";
import { askToClose, askToRestart, startSession } from "../sessions/actions";
import { toggleSidebarFocus } from "../sidebar/focus";
import { currentPlace } from "../workspace/current";
import { stepTab, stepTask } from "../workspace/navigation";
import { commandFor } from "./shortcuts";
import type { CommandId } from "./table";

/** Runs a command on whatever is in front. One that does not apply there does nothing. */
export function runCommand(command: CommandId): void {
  const place = currentPlace();
  if (!place) return;
  const task = place.task?.state === "open" ? place.task : undefined;
  const { session } = place;
  const handlers: Record<CommandId, (() => unknown) | undefined> = {
    "project.add": () => openDialog({ kind: "add-project" }),
    "task.new": () => openNewTask(),
    "task.rename": task && (() => openDialog({ kind: "rename-task", task })),
    "task.close": task && (() => openDialog({ kind: "close-task", task })),
    "session.newShell": task && (() => startSession(task, SHELL)),
    "session.rename": session && (() => openDialog({ kind: "rename-session", session })),
    "session.restart": session && (() => askToRestart(session)),
    "session.close": session && (() => askToClose(session)),
    "go.nextTask": () => stepTask(1),
    "go.previousTask": () => stepTask(-1),
    "go.nextTab": () => stepTab(1),
    "go.previousTab": () => stepTab(-1),
    "go.sidebar": toggleSidebarFocus,
    // The terminal that has the focus does these itself.
    "terminal.copy": undefined,
    "terminal.paste": undefined,
  };
  handlers[command]?.();
}

/** Listens in the capture phase, so that a shortcut never reaches a terminal. */
export function listenForShortcuts(): void {
  const onKeyDown = (event: KeyboardEvent) => {
    const command = commandFor(event);
    if (!command || command.startsWith("terminal.") || useDialog.getState()) return;
    event.preventDefault();
    event.stopPropagation();
    // A held key may walk through tabs, but must not close one after another.
    if (!event.repeat || command.startsWith("go.")) runCommand(command);
  };
  window.addEventListener("keydown", onKeyDown, { capture: true });
}
