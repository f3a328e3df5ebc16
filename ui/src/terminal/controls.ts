import { createStore } from "zustand";
import type { MatchedLine } from "../api/generated";
import { allowClipboardWrites, watchSelecting } from "./copy";
import { reveal } from "./find/reveal";
import { fitToContainer } from "./fit";
import { forwardInput } from "./input/keyboard";
import { Paster } from "./input/paste";
import { Turns } from "./input/turns";
import { watchLinks } from "./links/hover";
import type { Target } from "./links/target";
import { forgetPlace, keepPlace } from "./place";
import { Scrollback } from "./scrollback";
import type { TerminalView } from "./view";

/** What React draws over the terminal. */
interface Overlays {
  /** A new object for each request, so that an open bar takes the keyboard again. */
  find?: { text: string };
  link?: Target;
  dropping?: boolean;
}

/** Everything that a user can do with a view. It ends with the view. */
export class TerminalControls {
  readonly view: TerminalView;
  readonly overlays = createStore<Overlays>(() => ({}));
  readonly scrollback: Scrollback;
  readonly paster: Paster;
  /** For when the core may have missed a resize. */
  readonly restateSize: () => void;

  constructor(view: TerminalView) {
    this.view = view;
    const turns = new Turns();
    forwardInput(view, turns);
    this.paster = new Paster(view, turns);
    this.scrollback = new Scrollback(view);
    this.restateSize = fitToContainer(view);
    watchLinks(view, (link) => this.overlays.setState({ link }));
    watchSelecting(view);
    if (view.purpose === "pane") keepPlace(view);
    allowClipboardWrites(view);
  }

  openFind(): void {
    const selected = this.view.xterm.getSelection();
    this.overlays.setState({ find: { text: selected.includes("\n") ? "" : selected } });
  }

  closeFind(): void {
    this.overlays.setState({ find: undefined });
    this.view.xterm.focus();
  }

  async selectAll(): Promise<void> {
    if (await this.view.loadScrollback()) this.view.xterm.selectAll();
  }

  async reveal(line: MatchedLine): Promise<boolean> {
    forgetPlace(this.view);
    if (!(await this.view.loadScrollback())) return false;
    // A terminal is fitted to its box in one frame, and learns how far it can scroll in the next.
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return !this.view.lifetime.ended && reveal(this.view.xterm, line);
  }
}
