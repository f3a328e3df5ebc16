// Text that takes more than one key: dead keys, input methods, the emoji picker.
//
// xterm works it out from its hidden field and from timers, and repeats earlier text in WebKitGTK,
// where a composition can end without having started. The events themselves say what was typed, so
// it is taken from them, and the field is kept empty. xterm still draws what is being composed.

import { ON_MAC } from "../../app/platform";
import type { TerminalView } from "../view";

/** The `keyCode` of a key that an input method has taken. */
const COMPOSING = 229;

/** Sends such text once. Returns a test for the keys that belong to it, which xterm must not see. */
export function takeTypedText(view: TerminalView): (keydown: KeyboardEvent) => boolean {
  const { xterm, container, lifetime } = view;
  let afterDeadKey = false;

  const type = (text: string | null) => {
    afterDeadKey = false;
    if (xterm.textarea) xterm.textarea.value = "";
    if (text) xterm.input(text);
  };
  const onInput = (event: Event) => {
    event.stopPropagation();
    if (!(event instanceof InputEvent) || event.isComposing) return;
    if (event.inputType === "insertText") type(event.data);
  };
  const options = { capture: true, signal: lifetime.signal };
  container.addEventListener("input", onInput, options);
  container.addEventListener("compositionend", (event) => type(event.data), options);

  return (event) => {
    if (ON_MAC && xterm.options.macOptionIsMeta && event.altKey) return false;
    if (event.isComposing || event.keyCode === COMPOSING || event.key === "AltGraph") return true;
    if (event.key === "Shift") return false;
    // Windows has no composition for dead keys: the next key brings the text of both.
    const completes = afterDeadKey && event.key.length === 1 && !event.ctrlKey;
    afterDeadKey = event.key === "Dead";
    return afterDeadKey || completes;
  };
}
