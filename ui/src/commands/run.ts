import { closeDialogNow, type OpenDialog, useDialog } from "../dialogs/store";
import { isEditingKey } from "../editor/keys";
import { currentPlace } from "../workspace/current";
import type { Command } from "./command";
import { commandFor, commands } from "./registry";
import type { CommandId } from "./table";

/** These hold no work, so a shortcut closes them and runs. Any other dialog keeps the keys. */
const GIVES_WAY: OpenDialog["kind"][] = ["palette", "quick-open", "search", "shortcuts", "why"];

export function actionHere(command: Command | undefined): (() => unknown) | undefined {
  const place = currentPlace();
  return (place && command?.action(place)) || undefined;
}

/** Runs a command on whatever is in front. One that does not apply there does nothing. */
export function runCommand(id: CommandId): void {
  actionHere(commands.get(id))?.();
}

/** As its shortcut would, so never over a dialog that holds work. */
export function runFromMenuBar(id: string): void {
  const action = dialogGivesWay() && actionHere(commands.get(id));
  if (!action) return;
  closeDialogNow();
  action();
}

/** Listens in the capture phase, so that a shortcut never reaches a terminal. */
export function listenForShortcuts(): void {
  window.addEventListener("keydown", onKeyDown, { capture: true });
}

function onKeyDown(event: KeyboardEvent): void {
  const command = commands.get(commandFor(event) ?? "");
  if (!command || !listensFor(command, event)) return;
  const action = actionHere(command);
  if (command.inTerminal && !action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!action || (event.repeat && !command.repeats)) return;
  // An open menu has the keyboard, and would stay on top of whatever the command opened.
  if (document.querySelector('[role="menu"][data-open]')) return;
  if (!command.inTerminal) closeDialogNow();
  action();
}

function listensFor({ inTerminal }: Command, event: KeyboardEvent): boolean {
  const within = (selector: string) =>
    event.target instanceof Element && event.target.closest(selector) !== null;
  if (inTerminal) return within(".xterm");
  const inText = within("input, textarea, .cm-editor") && !within(".xterm");
  if (inText && (isTyping(event) || isEditingKey(event))) return false;
  return dialogGivesWay();
}

function dialogGivesWay(): boolean {
  const dialog = useDialog.getState();
  return !dialog || GIVES_WAY.includes(dialog.kind);
}

function isTyping({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return !ctrlKey && !altKey && !metaKey && !/^F\d+$/.test(key);
}
