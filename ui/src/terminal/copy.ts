// The ways in which text leaves a terminal for the clipboard.

import { copyText } from "../design/clipboard";
import { offerToCopy } from "../machines/clipboard";
import { machineOfSession } from "../machines/whereabouts";
import { useSettings } from "../settings/current";
import { isForProgram } from "./input/mouse";
import { binaryBytes } from "./stream/bytes";
import type { TerminalView } from "./view";

export function copySelection({ xterm }: TerminalView): void {
  if (xterm.hasSelection()) void copyText(xterm.getSelection());
}

/** Keeps snapshots away while the pointer selects, and then copies if the settings say so. */
export function watchSelecting(view: TerminalView): void {
  const { xterm, container, lifetime } = view;
  let letGo: (() => void) | undefined;
  const begin = (event: MouseEvent) => {
    if (event.button !== 0 || isForProgram(xterm, event)) return;
    view.handsOff ??= new Promise((resolve) => (letGo = resolve));
  };
  const finish = () => {
    if (!view.handsOff) return;
    if (useSettings.getState().terminal.copy_on_select) copySelection(view);
    view.handsOff = undefined;
    letGo?.();
  };
  const { signal } = lifetime;
  container.addEventListener("mousedown", begin, { capture: true, signal });
  window.addEventListener("mouseup", finish, { signal });
  // The release is lost if another window takes the pointer.
  window.addEventListener("blur", finish, { signal });
}

/** OSC 52. The host passes writes on and keeps them out of snapshots; it drops reads. */
export function allowClipboardWrites({ xterm, lifetime, session }: TerminalView): void {
  const write = (request: string) => {
    const text = decodeBase64(request.slice(request.indexOf(";") + 1));
    if (!text || !useSettings.getState().terminal.clipboard_writes) return true;
    const machine = machineOfSession(session);
    if (machine) offerToCopy(machine, text);
    else void copyText(text);
    return true;
  };
  lifetime.own(xterm.parser.registerOscHandler(52, write));
}

function decodeBase64(encoded: string): string | undefined {
  try {
    return new TextDecoder().decode(binaryBytes(atob(encoded)));
  } catch {
    return undefined;
  }
}
