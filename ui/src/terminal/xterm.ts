import "@xterm/xterm/css/xterm.css";
import { type ITerminalOptions, Terminal } from "@xterm/xterm";
import type { TerminalSettings } from "../api/generated";
import { useSettings } from "../settings/current";
import { useTerminalTheme } from "../theme/current";
import { terminalFont } from "./font";
import type { Lifetime } from "./lifetime";
import { MAX_SCROLLBACK_ROWS } from "./model.generated";
import { followRendererSetting } from "./renderer";
import { openWithReusedSheets } from "./sheets";
import { applyHostWidths } from "./unicode";

export type Purpose = "pane" | "preview" | "transcript";

const OPTIONS_FOR: Record<Purpose, ITerminalOptions> = {
  pane: { scrollback: MAX_SCROLLBACK_ROWS },
  preview: { scrollback: 0, disableStdin: true, cursorInactiveStyle: "none" },
  // It may be narrower than the session was, and must not lose the lines that a search found.
  transcript: { scrollback: 5 * MAX_SCROLLBACK_ROWS, disableStdin: true },
};

/** An xterm that agrees with the host's model, and follows the settings and the theme. */
export function createXterm(purpose: Purpose, parent: HTMLElement, lifetime: Lifetime): Terminal {
  const xterm = new Terminal({
    ...OPTIONS_FOR[purpose],
    ...optionsFrom(useSettings.getState().terminal),
    theme: useTerminalTheme.getState(),
    // Programs choose their colours for a dark theme, and some pairs vanish in a light one.
    minimumContrastRatio: 3,
    showCursorImmediately: true,
    macOptionClickForcesSelection: true,
    vtExtensions: { kittyKeyboard: true },
    // For character widths and decorations.
    allowProposedApi: true,
  });
  lifetime.defer(() => xterm.dispose());
  applyHostWidths(xterm);
  keepCursorSteady(xterm);
  openWithReusedSheets(xterm, parent, lifetime);
  if (purpose !== "preview") followRendererSetting(xterm, lifetime);
  lifetime.defer(useTerminalTheme.subscribe((theme) => (xterm.options.theme = theme)));
  lifetime.defer(useSettings.subscribe(({ terminal }) => (xterm.options = optionsFrom(terminal))));
  return xterm;
}

function optionsFrom(settings: TerminalSettings): ITerminalOptions {
  return { ...terminalFont(settings), macOptionIsMeta: settings.option_as_alt };
}

/** A program chooses the shape, but not blinking, which costs 7-10% of a core without a GPU. */
function keepCursorSteady(xterm: Terminal): void {
  // `DECSCUSR` gives each blinking shape an odd number, and its steady twin the next.
  let shape = 0;
  xterm.parser.registerCsiHandler({ intermediates: " ", final: "q" }, ([chosen]) => {
    shape = Number(chosen);
    return false;
  });
  xterm.onWriteParsed(() => {
    if (shape % 2 === 1) xterm.write(`\x1b[${shape + 1} q`);
    shape = 0;
  });
}
