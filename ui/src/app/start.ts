import { create } from "zustand";
import { reportWhatIsWatched } from "../activity/watching";
import { call } from "../api/call";
import { isLinkDown, toApiError } from "../api/errors";
import type { WindowEvent } from "../api/generated";
import { refresh, STALE_AFTER } from "../api/queries";
import { noteChanged, retryFailed } from "../api/renewal";
import { serially } from "../api/serially";
import { subscribe } from "../api/window";
import { registerCommands, useKeymap } from "../commands/registry";
import { listenForShortcuts, runFromMenuBar } from "../commands/run";
import { COMMANDS } from "../commands/table";
import { warnOfNewTerminalKeys } from "../commands/warnings";
import { onDragOverConversation } from "../conversation/drop";
import { closeDialog, useDialog } from "../dialogs/store";
import { followPointer } from "../inbox/holding";
import { syncLayout } from "../layout/persistence";
import { useLink } from "../link/store";
import { loadMachines } from "../machines/store";
import { addProject } from "../projects/actions";
import { loadSettings } from "../settings/current";
import { onFileDrag } from "../terminal/drop";
import { loadTerminalFont } from "../terminal/font";
import { resyncTerminals } from "../terminal/shown";
import { followTheme, useTheme } from "../theme/current";
import { hostPalette } from "../theme/terminal";
import { showFailure } from "../toasts/show";
import { watchWhatIsOnScreen } from "../worktree/watching";

/** True once the layout, the settings and the terminal's font are in, for the first screen. */
export const useReady = create(() => false);

const fontLoaded = loadTerminalFont();

/** Wires up everything that lasts as long as the page. */
export function start(): void {
  followTheme();
  useTheme.subscribe(sendPalette);
  registerCommands(COMMANDS);
  useKeymap.subscribe((keymap, before) => {
    // Only for an edit to the file: the settings page warns in place.
    if (useReady.getState() && useDialog.getState()?.kind !== "settings")
      warnOfNewTerminalKeys(keymap, before);
  });
  listenForShortcuts();
  reportWhatIsWatched();
  watchWhatIsOnScreen();
  followPointer();
  window.addEventListener("focus", () => void refresh(["agents"]));
  window.addEventListener("contextmenu", suppressBrowserMenu);
  subscribe(onEvent).catch((error: unknown) =>
    useLink.setState({ state: "failed", error: toApiError(error) }, true),
  );
}

function onEvent(event: WindowEvent): void {
  switch (event.type) {
    case "link":
      useLink.setState(event.link, true);
      if (event.link.state === "connected") void catchUp();
      if (event.link.state === "stopped") closeDialog();
      return;
    case "core":
      if (event.event.type === "settings_changed") void loadSettings();
      if (event.event.type === "machines_changed") renewMachines();
      if (event.event.type === "lagged") void catchUp();
      else noteChanged(STALE_AFTER[event.event.type]);
      return;
    case "open_project":
      void openProject(event.path);
      return;
    case "command":
      return runFromMenuBar(event.id);
    case "dragging":
    case "dropped":
      onDragOverConversation(event);
      return onFileDrag(event);
  }
}

async function catchUp(): Promise<void> {
  retryFailed();
  void refresh();
  resyncTerminals();
  try {
    await Promise.all([syncLayout(), loadSettings(), listMachines(), fontLoaded]);
  } catch {
    // The link dropped again, and its return starts over.
    return;
  }
  useReady.setState(true, true);
  sendPalette();
}

async function listMachines(): Promise<void> {
  try {
    await loadMachines();
  } catch (error) {
    if (!isLinkDown(error)) showFailure("Could not list the machines", error);
  }
}

/** An install reports its progress many times a second. */
const renewMachines = serially(listMachines);

async function openProject(path: string): Promise<void> {
  try {
    // A layout that is read later would replace the selection.
    if (!useReady.getState()) await new Promise((resolve) => useReady.subscribe(resolve));
    await addProject(path);
  } catch (error) {
    showFailure(`Could not open ${path}`, error);
  }
}

function sendPalette(): void {
  if (useLink.getState().state !== "connected") return;
  call("palette.set", { palette: hostPalette(useTheme.getState()) }).catch((thrown: unknown) => {
    if (isLinkDown(thrown)) return;
    showFailure("Programs were not told the terminal's colours", thrown);
  });
}

/** The web view's own menu offers Back and Reload; only its editing menu is of use. */
function suppressBrowserMenu(event: MouseEvent): void {
  const { target } = event;
  const editable =
    target instanceof Element && target.closest("input, textarea, .xterm, .cm-content");
  if (!editable && !getSelection()?.toString()) event.preventDefault();
}
