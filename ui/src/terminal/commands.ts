import { appKey, type Command, defineCommands } from "../commands/command";
import { serially } from "../api/serially";
import { changeSettingOrToast, useSettings } from "../settings/current";
import type { TerminalControls } from "./controls";
import { copySelection } from "./copy";
import { terminalInFront } from "./shown";

const FONT_SIZE = ["terminal", "font_size"];
const SMALLEST_FONT = 6;
const LARGEST_FONT = 72;
/** More rows than any terminal keeps. */
const ALL_ROWS = 1_000_000;

function onTerminal(
  run: (terminal: TerminalControls) => unknown,
  applies: (terminal: TerminalControls) => boolean = () => true,
): Pick<Command, "group" | "inTerminal" | "action"> {
  return {
    group: "Terminal",
    inTerminal: true,
    action: ({ session }) => {
      const terminal = terminalInFront(session?.id);
      return terminal && applies(terminal) && (() => run(terminal));
    },
  };
}

/** On the alternate screen these keys are the program's. */
function scrolling(rowsFor: (page: number) => number) {
  return onTerminal(
    ({ view, scrollback }) => scrollback.scrollBy(rowsFor(view.xterm.rows - 1)),
    ({ scrollback }) => scrollback.reachable,
  );
}

let fontSteps = 0;

/** Steps taken while the file is being written add up, and go in the next write. */
const applyFontSteps = serially(async () => {
  const size = useSettings.getState().terminal.font_size + fontSteps;
  fontSteps = 0;
  await changeSettingOrToast(FONT_SIZE, Math.min(LARGEST_FONT, Math.max(SMALLEST_FONT, size)));
});

function stepFontSize(step: 1 | -1): void {
  fontSteps += step;
  applyFontSteps();
}

export const TERMINAL_COMMANDS = defineCommands({
  "terminal.copy": {
    name: "Copy",
    keys: { mac: ["Cmd+C"], other: ["Ctrl+Shift+C", "Ctrl+Insert"] },
    ...onTerminal(({ view }) => copySelection(view)),
  },
  "terminal.paste": {
    name: "Paste",
    keys: { mac: ["Cmd+V"], other: ["Ctrl+Shift+V", "Shift+Insert"] },
    ...onTerminal(
      ({ paster }) => paster.pasteClipboard(),
      ({ paster }) => paster.possible,
    ),
  },
  "terminal.select_all": {
    name: "Select all",
    keys: { mac: ["Cmd+A"], other: [] },
    ...onTerminal((terminal) => terminal.selectAll()),
  },
  "terminal.find": {
    name: "Find in terminal",
    keys: appKey("F"),
    ...onTerminal((terminal) => terminal.openFind()),
  },
  "terminal.page_up": {
    name: "Scroll up a page",
    keys: { mac: ["Shift+PageUp"], other: ["Shift+PageUp"] },
    repeats: true,
    ...scrolling((page) => -page),
  },
  "terminal.page_down": {
    name: "Scroll down a page",
    keys: { mac: ["Shift+PageDown"], other: ["Shift+PageDown"] },
    repeats: true,
    ...scrolling((page) => page),
  },
  "terminal.scroll_to_top": {
    name: "Scroll to top",
    keys: appKey("Home"),
    ...scrolling(() => -ALL_ROWS),
  },
  "terminal.scroll_to_bottom": {
    name: "Scroll to bottom",
    keys: appKey("End"),
    ...scrolling(() => ALL_ROWS),
  },
  "terminal.font_bigger": {
    name: "Increase font size",
    group: "Terminal",
    keys: { mac: ["Cmd+=", "Cmd+Plus"], other: ["Ctrl+=", "Ctrl+Plus"] },
    repeats: true,
    action: () => () => stepFontSize(1),
  },
  "terminal.font_smaller": {
    name: "Decrease font size",
    group: "Terminal",
    keys: { mac: ["Cmd+-"], other: ["Ctrl+-"] },
    repeats: true,
    action: () => () => stepFontSize(-1),
  },
  "terminal.font_reset": {
    name: "Reset font size",
    group: "Terminal",
    keys: { mac: ["Cmd+0"], other: ["Ctrl+0"] },
    action: () => () => changeSettingOrToast(FONT_SIZE, null),
  },
});
