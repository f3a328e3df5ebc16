// A task's panes and the grid of agents, as a user meets them.
import assert from "node:assert/strict";

import { Button, Key, type WebDriver } from "selenium-webdriver";

import { Page } from "./page.ts";
import { eventually } from "./waiting.ts";

const APP = [Key.CONTROL, Key.SHIFT];
const PANE = [...APP, Key.ALT];

const CHORDS = {
  splitRight: [APP, "d"],
  splitDown: [APP, "e"],
  zoom: [APP, "z"],
  grid: [APP, "a"],
  focusLeft: [PANE, "h"],
  focusDown: [PANE, "j"],
  focusUp: [PANE, "k"],
  focusRight: [PANE, "l"],
  wider: [PANE, "w"],
  narrower: [PANE, "n"],
  shorter: [PANE, "s"],
  evenOut: [PANE, "e"],
  moveLeft: [PANE, "y"],
  moveEarlier: [PANE, "["],
  secondTask: [PANE, "2"],
} satisfies Record<string, [string[], string]>;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A place in a box, as fractions of its width and height. */
export function at({ left, top, width, height }: Box, across = 0.5, down = 0.5) {
  return { x: Math.round(left + width * across), y: Math.round(top + height * down) };
}

type Point = ReturnType<typeof at>;

const BOX =
  "(({ left, top, width, height }) => ({ left, top, width, height }))(node.getBoundingClientRect())";
const SCREEN = `[...node.querySelectorAll(".xterm-rows > div")].map((row) => row.textContent.replaceAll("\\u00a0", " ").trimEnd()).join("\\n")`;

export class Panes {
  constructor(private readonly driver: WebDriver) {}

  press(name: keyof typeof CHORDS): Promise<void> {
    const [modifiers, key] = CHORDS[name];
    return new Page(this.driver).chord(modifiers, key);
  }

  /** Waits until the panes in view hold these tabs, in reading order: "a b" is a pane with two. */
  hold(...panes: string[]): Promise<void> {
    const names = `[...node.querySelectorAll('[role="tab"] .truncate')].map((name) => name.textContent).join(" ")`;
    return eventually(async () => assert.deepEqual(await this.#read(".pane-strip", names), panes));
  }

  /** Waits until that session alone is undimmed, and has the keyboard. */
  focusIsOn(name: string): Promise<void> {
    return eventually(async () => {
      const typing = '[node.ariaLabel, node.querySelector(".xterm:focus-within") !== null]';
      const bright = await this.#read(".pane-body:not([data-dimmed]) > [role=tabpanel]", typing);
      assert.deepEqual(bright, [[name, true]]);
    });
  }

  /** The box below the tabs of the pane that shows a session. */
  boxOf(name: string): Promise<Box> {
    return this.#one(`[role="tabpanel"][aria-label="${name}"]`, BOX);
  }

  tabBox(name: string): Promise<Box> {
    return this.#one(`[role="tab"][title="${name}"]`, BOX);
  }

  /** Waits until the pane or tile of a session shows `pattern`. */
  shows(session: string, pattern: RegExp): Promise<void> {
    return eventually(async () => {
      const screen = await this.#one<string>(`[data-session="${session}"]:has(.xterm)`, SCREEN);
      assert.match(screen, new RegExp(pattern, "m"));
    });
  }

  /** The sessions that have a terminal in the page. */
  mounted(): Promise<string[]> {
    return this.#read("main [data-session]:has(.xterm)", "node.dataset.session");
  }

  /** Marks the terminals in the page, so that `marked` can tell them from rebuilt ones. */
  async mark(): Promise<void> {
    await this.#read("[role=tabpanel], .xterm", 'node.dataset.marked = "yes"');
  }

  async marked(): Promise<string[]> {
    return (
      await this.#read<string>(
        "[role=tabpanel][data-marked]:has(.xterm[data-marked])",
        "node.ariaLabel",
      )
    ).toSorted();
  }

  /** Presses at `from` and moves to `to`, without letting go. */
  async dragFrom(from: Point, to: Point): Promise<void> {
    const actions = this.driver.actions().move({ ...from, duration: 0 });
    await actions
      .press()
      .move({ ...to, duration: 0 })
      .perform();
  }

  async release(): Promise<void> {
    await this.driver.actions().release().perform();
  }

  async pointAt(point: Point): Promise<void> {
    await this.driver
      .actions()
      .move({ ...point, duration: 0 })
      .perform();
  }

  async clickAt(point: Point, button = Button.LEFT): Promise<void> {
    await this.pointAt(point);
    await this.driver.actions().press(button).release(button).perform();
  }

  /** Where a dragged tab would land, and what the preview says. Empty if it shows nothing. */
  previews(): Promise<(Box & { text: string })[]> {
    return this.#read(".drop-preview, .drop-caret", `({ ...${BOX}, text: node.textContent })`);
  }

  tiles(): Promise<(Box & { session: string; label: string; selected: boolean })[]> {
    const facts = `session: node.dataset.session, label: node.ariaLabel, selected: node.ariaSelected === "true"`;
    return this.#read(".tile", `({ ...${BOX}, ${facts} })`);
  }

  #read<T>(selector: string, ofNode: string): Promise<T[]> {
    const script = `return [...document.querySelectorAll(arguments[0])].map((node) => ${ofNode})`;
    return this.driver.executeScript(script, selector);
  }

  #one<T>(selector: string, ofNode: string): Promise<T> {
    return eventually(
      async () => (await this.#read<T>(selector, ofNode))[0] ?? assert.fail(`no ${selector}`),
    );
  }
}
