// The panes and transcripts that are on screen.

import { createStore } from "zustand";
import type { MatchedLine } from "../api/generated";
import type { TerminalControls } from "./controls";

/** A pane that was asked for and has not appeared by then is not coming. */
const APPEAR_MS = 5000;

const shown = createStore<TerminalControls[]>(() => []);

export function addShown(terminal: TerminalControls): void {
  shown.setState((all) => [...all, terminal], true);
  terminal.view.lifetime.defer(() => {
    shown.setState((all) => all.filter((other) => other !== terminal), true);
  });
}

export function terminalAround(element: Element | null): TerminalControls | undefined {
  return shown.getState().find(({ view }) => view.container.parentElement?.contains(element));
}

/** The one with the keyboard; or, while something like the palette has it, the one in front. */
export function terminalInFront(session: string | undefined): TerminalControls | undefined {
  const transcript = shown.getState().find(({ view }) => view.purpose === "transcript");
  return terminalAround(document.activeElement) ?? transcript ?? paneOf(session);
}

/** For when the core may have missed a resize. */
export function resyncTerminals(): void {
  for (const terminal of shown.getState()) terminal.restateSize();
}

/** Scrolls a session's pane to a line and highlights it. False if the pane cannot show it. */
export async function revealLine(session: string, line: MatchedLine): Promise<boolean> {
  const terminal = paneOf(session) ?? (await nextPaneOf(session));
  return terminal?.reveal(line) ?? false;
}

function paneOf(session: string | undefined): TerminalControls | undefined {
  return shown.getState().find(({ view }) => view.purpose === "pane" && view.session === session);
}

function nextPaneOf(session: string): Promise<TerminalControls | undefined> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(deadline);
      unsubscribe();
      // React may yet replace it in the same task.
      queueMicrotask(() => resolve(paneOf(session)));
    };
    const deadline = setTimeout(finish, APPEAR_MS);
    const unsubscribe = shown.subscribe(() => paneOf(session) && finish());
  });
}
