import { useDialog } from "../dialogs/store";
import { currentPlace } from "../workspace/current";
import type { Command } from "./command";
import { commandFor, commands } from "./registry";
import type { CommandId } from "./table";

function actionHere(command: Command | undefined): (() => unknown) | undefined {
  const place = currentPlace();
  return (place && command?.action(place)) || undefined;
}

/** Runs a command on whatever is in front. One that does not apply there does nothing. */
export function runCommand(id: CommandId): void {
  actionHere(commands.get(id))?.();
}

/** Listens in the capture phase, so that a shortcut never reaches a terminal. */
export function listenForShortcuts(): void {
  window.addEventListener("keydown", onKeyDown, { capture: true });
}

function onKeyDown(event: KeyboardEvent): void {
  const command = commands.get(commandFor(event) ?? "");
  if (!command || !listensAt(command, event.target)) return;
  const action = actionHere(command);
  if (command.inTerminal && !action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat || command.repeats) action?.();
}

function listensAt({ inTerminal }: Command, target: EventTarget | null): boolean {
  if (inTerminal) return target instanceof Element && target.closest(".xterm") !== null;
  return !useDialog.getState();
}
