import { type Command, type DefaultKeys, defineCommands } from "../commands/command";
import { focusPane } from "../workspace/focus";
import { goToTab, rearrange, sendTab } from "./actions";
import { useArea } from "./area";
import { type Arrangement, type Destination, evenOut, toggleZoom } from "./arrangement";
import { neighbour } from "./geometry";
import { alongStrip, towards } from "./moves";
import { growFocused, RESIZE_STEP } from "./resizing";
import { type Axis, type Side, span } from "./tree";

// Outside macOS, programs and desktops have every chord of the arrow keys, so letters stand in.
const keys = (mac: string, letter: string): DefaultKeys => ({
  mac: [mac],
  other: [`Ctrl+Alt+Shift+${letter}`],
});

function focus(name: string, side: Side, defaults: DefaultKeys): Command {
  return {
    name,
    group: "Panes",
    keys: defaults,
    action: ({ arrangement: now }) => {
      const next = now && neighbour(now.tree, useArea.getState(), now.focused, side);
      return next && (() => goToTab(next.front));
    },
  };
}

function resize(name: string, axis: Axis, sign: 1 | -1, defaults: DefaultKeys): Command {
  const grow = (now: Arrangement) => growFocused(now, useArea.getState(), axis, sign * RESIZE_STEP);
  return {
    name,
    group: "Panes",
    keys: defaults,
    repeats: true,
    action: ({ arrangement: now, view }) =>
      now && !view && span(now.tree, axis) > 1 && (() => rearrange(grow)),
  };
}

function whileSplit(change: (now: Arrangement) => Arrangement): Command["action"] {
  const run = () => {
    rearrange(change);
    focusPane();
  };
  return ({ arrangement, view }) => !view && arrangement?.tree.kind === "split" && run;
}

function sending(find: (now: Arrangement) => Destination | undefined): Command["action"] {
  return ({ arrangement: now, view }) => {
    const to = now && !view && find(now);
    return to && (() => sendTab(now.focused, to));
  };
}

function move(side: Side, defaults: DefaultKeys): Command {
  return {
    name: `Move tab ${side}`,
    group: "Panes",
    keys: defaults,
    action: sending(({ tree, focused }) => towards(tree, useArea.getState(), focused, side)),
  };
}

function reorder(name: string, step: 1 | -1, bracket: string): Command {
  return {
    name,
    group: "Panes",
    keys: keys(`Cmd+Ctrl+${bracket}`, bracket),
    repeats: true,
    action: sending(({ tree, focused }) => alongStrip(tree, focused, step)),
  };
}

export const PANE_COMMANDS = defineCommands({
  "pane.focus_left": focus("Focus the pane to the left", "left", keys("Cmd+Alt+Left", "H")),
  "pane.focus_down": focus("Focus the pane below", "down", keys("Cmd+Alt+Down", "J")),
  "pane.focus_up": focus("Focus the pane above", "up", keys("Cmd+Alt+Up", "K")),
  "pane.focus_right": focus("Focus the pane to the right", "right", keys("Cmd+Alt+Right", "L")),
  "pane.zoom": {
    name: "Zoom the pane in or out",
    group: "Panes",
    keys: { mac: ["Cmd+Shift+Enter"], other: ["Ctrl+Shift+Z"] },
    action: whileSplit(toggleZoom),
  },
  "pane.wider": resize("Make the pane wider", "row", 1, keys("Cmd+Ctrl+Right", "W")),
  "pane.narrower": resize("Make the pane narrower", "row", -1, keys("Cmd+Ctrl+Left", "N")),
  "pane.taller": resize("Make the pane taller", "column", 1, keys("Cmd+Ctrl+Down", "T")),
  "pane.shorter": resize("Make the pane shorter", "column", -1, keys("Cmd+Ctrl+Up", "S")),
  "pane.even_out": {
    name: "Even out the panes",
    group: "Panes",
    keys: keys("Cmd+Ctrl+=", "E"),
    action: whileSplit(evenOut),
  },
  // The row of keys above H, J, K and L.
  "tab.move_left": move("left", keys("Cmd+Alt+Shift+Left", "Y")),
  "tab.move_down": move("down", keys("Cmd+Alt+Shift+Down", "U")),
  "tab.move_up": move("up", keys("Cmd+Alt+Shift+Up", "I")),
  "tab.move_right": move("right", keys("Cmd+Alt+Shift+Right", "O")),
  "tab.move_earlier": reorder("Move tab earlier", -1, "["),
  "tab.move_later": reorder("Move tab later", 1, "]"),
});
