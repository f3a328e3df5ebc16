import { clipboardAsText } from "../../api/clipboard";
import { openDialog } from "../../dialogs/store";
import { machineOfSession } from "../../machines/whereabouts";
import { useSettings } from "../../settings/current";
import { showFailure } from "../../toasts/show";
import type { TerminalView } from "../view";
import { isForProgram } from "./mouse";
import { disarm, pressesEnter, quotePaths } from "./pasteText";
import type { Turns } from "./turns";

/** The one way by which pasted or dropped text reaches a program. */
export class Paster {
  readonly #view: TerminalView;
  readonly #turns: Turns;

  constructor(view: TerminalView, turns: Turns) {
    this.#view = view;
    this.#turns = turns;
    takeOverNativePastes(view, (text) => this.paste(text));
  }

  get possible(): boolean {
    return !this.#view.xterm.options.disableStdin;
  }

  paste(text: string): void {
    this.#turns.take(() => this.#guard(text));
  }

  async pasteClipboard(): Promise<void> {
    const inTurn = this.#turns.reserve();
    try {
      const text = await clipboardAsText(quotePaths, machineOfSession(this.#view.session));
      inTurn(() => this.#guard(text));
    } catch (error) {
      inTurn();
      showFailure("Could not paste", error);
    }
  }

  #guard(unsafe: string): void {
    const { xterm, lifetime } = this.#view;
    if (!unsafe || !this.possible) return;
    const text = disarm(unsafe);
    const paste = () => {
      if (!lifetime.ended) xterm.paste(text);
    };
    const runsAtOnce = pressesEnter(text) && !xterm.modes.bracketedPasteMode;
    if (runsAtOnce && useSettings.getState().terminal.confirm_multiline_paste) {
      openDialog({ kind: "paste", text, paste });
    } else paste();
  }
}

/**
 * A middle click, or the Edit menu on macOS. After a middle click the `paste` event holds the
 * clipboard and not the selection, so the text is taken from the event that follows it.
 */
function takeOverNativePastes(view: TerminalView, paste: (text: string) => void): void {
  let pasting = false;
  let clickedForProgram = false;
  const { container, xterm } = view;
  const options = { capture: true, signal: view.lifetime.signal };
  const onPaste = (event: Event) => {
    event.stopPropagation();
    if (clickedForProgram) event.preventDefault();
    pasting = !clickedForProgram;
  };
  const onText = (event: Event) => {
    if (!pasting || !("data" in event)) return;
    pasting = false;
    event.preventDefault();
    paste(String(event.data));
  };
  const onPress = (event: KeyboardEvent | MouseEvent) => {
    // Nothing follows a paste that has no text.
    pasting = false;
    clickedForProgram = "button" in event && event.button === 1 && isForProgram(xterm, event);
  };
  container.addEventListener("paste", onPaste, options);
  container.addEventListener("textInput", onText, options);
  container.addEventListener("keydown", onPress, options);
  container.addEventListener("mousedown", onPress, options);
}
