import { ON_MAC } from "../../app/platform";
import { binaryBytes, utf8Bytes } from "../stream/bytes";
import type { TerminalView } from "../view";
import { takeTypedText } from "./text";
import type { Turns } from "./turns";

/** What Alt+Enter sends. Agents, zsh and fish take it as a new line, and bash runs nothing. */
const NEWLINE_WITHOUT_KITTY = "\x1b\r";
const FOCUS_IN = "\x1b[I";
const FOCUS_OUT = "\x1b[O";

/** Sends what xterm encodes (keys, pastes, mouse and focus reports) to the program. */
export function forwardInput(view: TerminalView, turns: Turns): void {
  const { xterm } = view;
  const send = (bytes: Uint8Array) => {
    if (bytes.length > 0 && !view.replaying) turns.take(() => view.send(bytes));
  };
  let shiftEnter = false;
  view.lifetime.own(
    xterm.onKey(({ key, domEvent }) => {
      shiftEnter = key === "\r" && domEvent.key === "Enter" && domEvent.shiftKey;
    }),
    xterm.onData((text) => {
      send(utf8Bytes(shiftEnter ? NEWLINE_WITHOUT_KITTY : text));
      shiftEnter = false;
    }),
    xterm.onBinary((text) => send(binaryBytes(text))),
  );
  filterKeys(view, turns);
  waitForModes(view, turns);
  reportFocus(view);
}

function filterKeys(view: TerminalView, turns: Turns): void {
  const { xterm } = view;
  const belongsToText = takeTypedText(view);
  // The kitty protocol reports releases, but not those of a shortcut that brought the user here.
  const pressed = new Set<string>();
  xterm.attachCustomKeyEventHandler((event) => {
    if (event.type === "keyup") return pressed.delete(event.code);
    if (event.type === "keypress" || belongsToText(event)) return false;
    if (turns.blocked && dependsOnModes(event)) {
      event.preventDefault();
      turns.take(() => xterm.textarea?.dispatchEvent(event));
      return false;
    }
    pressed.add(event.code);
    return true;
  });
}

/** Text is the same in every mode. It could not be held anyway, since it takes several events. */
function dependsOnModes(event: KeyboardEvent): boolean {
  if (event.getModifierState("AltGraph")) return false;
  return event.key.length > 1 || event.ctrlKey || (event.altKey && !ON_MAC);
}

/** Until the first snapshot has been parsed, xterm cannot know how the program wants its keys. */
function waitForModes({ state }: TerminalView, turns: Turns): void {
  let release = turns.reserve();
  state.subscribe(({ phase }, before) => {
    if (phase === before.phase) return;
    if (phase === "loading") release = turns.reserve();
    else if (phase === "closed") turns.stopWaiting();
    else release();
  });
}

/** A program hears when the user comes to its pane and leaves it, but nothing of a snapshot. */
function reportFocus(view: TerminalView): void {
  const { xterm, state } = view;
  const report = (change: string) => {
    const hasFocus = document.hasFocus() && document.activeElement === xterm.textarea;
    if (hasFocus && xterm.modes.sendFocusMode) view.send(utf8Bytes(change));
  };
  const stop = state.subscribe(({ phase }) => {
    if (phase !== "live") return;
    stop();
    report(FOCUS_IN);
  });
  // The next session may take over the xterm, with the focus still in it.
  view.lifetime.defer(() => report(FOCUS_OUT));
}
