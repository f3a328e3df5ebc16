import "@xterm/xterm/css/xterm.css";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { commandFor } from "../commands/registry";
import { copyText } from "../design/clipboard";
import { useTerminalTheme } from "../theme/current";
import { TERMINAL_FONT } from "./font";

/** An xterm that agrees with the host's model on history, character widths and key encoding. */
export function createXterm(): Terminal {
  const xterm = new Terminal({
    ...TERMINAL_FONT,
    theme: useTerminalTheme.getState(),
    scrollback: 10_000,
    // Blinking costs 7-10% of a core without a GPU.
    cursorBlink: false,
    macOptionClickForcesSelection: true,
    vtExtensions: { kittyKeyboard: true },
    // xterm's own handler would ask with a browser prompt and then navigate the web view.
    linkHandler: { activate: () => {} },
    // For the Unicode addon.
    allowProposedApi: true,
  });
  xterm.loadAddon(new Unicode11Addon());
  xterm.unicode.activeVersion = "11";
  xterm.attachCustomKeyEventHandler((event) => isForProgram(xterm, event));
  return xterm;
}

/** Pasting is left to the web view, whose paste event needs no permission to read the clipboard. */
function isForProgram(xterm: Terminal, event: KeyboardEvent): boolean {
  const command = commandFor(event);
  if (command === "terminal.copy" && event.type === "keydown") {
    event.preventDefault();
    if (xterm.hasSelection()) void copyText(xterm.getSelection());
  }
  return command === undefined;
}
