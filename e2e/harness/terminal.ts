// A terminal pane as a user meets it, with the real keyboard and pointer.
import assert from "node:assert/strict";

import type { App } from "./app.ts";
import * as desktop from "./desktop.ts";
import type { Page } from "./page.ts";
import type { Scene } from "./scene.ts";
import { Probe } from "./terminal-probe.ts";
import { eventually } from "./waiting.ts";

const PARTS = {
  findCount: ".find-bar output",
  linkTarget: ".link-target span",
  dropTarget: ".drop-target",
  selection: ".xterm-selection div",
  menuItems: '[role="menu"][data-open] [role="menuitem"] .grow',
  canvas: ".xterm-screen canvas:not(.xterm-link-layer)",
  screens: ".xterm",
};

/** The middle of the first and last cell of some text, at its last place on screen. */
const LOCATE_TEXT = `
  const [text] = arguments;
  const textOf = (row) => row.textContent.replaceAll("\\u00a0", " ");
  const row = [...document.querySelectorAll(".xterm-rows > div")].findLast((row) => textOf(row).includes(text));
  const middle = (index) => {
    const nodes = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    while (index >= nodes.nextNode().length) index -= nodes.currentNode.length;
    const range = new Range();
    range.setStart(nodes.currentNode, index);
    range.setEnd(nodes.currentNode, index + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const start = textOf(row).indexOf(text);
  return [middle(start), middle(start + text.length - 1)];
`;

export class Pane {
  readonly page: Page;
  #marks = 0;

  private constructor(
    readonly app: App,
    readonly window: desktop.DesktopWindow,
  ) {
    this.page = app.page;
  }

  static async in(app: App): Promise<Pane> {
    return new Pane(app, await desktop.onlyWindowOf([app.pid]));
  }

  /** Brings a probe's task to the front, and waits until its terminal has the keyboard. */
  async open({ name, task }: Pick<Probe, "name" | "task">): Promise<void> {
    await this.page.click(name);
    await this.hasKeyboard(task.session);
  }

  async hasKeyboard(session: string): Promise<void> {
    await eventually(async () => assert.equal(await this.page.focusedSession(), session));
  }

  /** Prints, and waits until the window has parsed it all. */
  async print(probe: Probe, output: string): Promise<void> {
    const mark = `mark ${(this.#marks += 1)}`;
    await probe.print(`${output}\n${mark}\n`);
    await this.page.shows("terminal", new RegExp(`^${mark}$`));
  }

  texts(part: keyof typeof PARTS): Promise<string[]> {
    const script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)";
    return this.app.driver.executeScript(script, PARTS[part]);
  }

  async shows(part: keyof typeof PARTS, ...texts: string[]): Promise<void> {
    await eventually(async () => assert.deepEqual(await this.texts(part), texts));
  }

  locate(text: string): Promise<[desktop.Point, desktop.Point]> {
    return eventually(() => this.app.driver.executeScript(LOCATE_TEXT, text));
  }

  async pointAt(text: string): Promise<void> {
    const [first] = await this.locate(text);
    await desktop.movePointer(this.window, first);
  }

  async showsAtTop(pattern: RegExp): Promise<string> {
    return eventually(async () => {
      const [top = ""] = await this.page.texts("terminal");
      assert.match(top, pattern);
      return top;
    });
  }

  /** Sets terminal settings, along with a font size that shows when the window has them. */
  async configure({ sandbox }: Scene, settings: string): Promise<void> {
    const rows = async () => (await this.page.texts("terminal")).length;
    const before = await rows();
    sandbox.configure(`[terminal]\nfont_size = 15\n${settings}\n`);
    await eventually(async () => assert.ok((await rows()) < before));
  }

  /** With files in hand. A drag announces itself only as the pointer moves. */
  async dragOver({ x, y }: desktop.Point): Promise<void> {
    let moves = 0;
    await eventually(async () => {
      await desktop.movePointer(this.window, { x: x + ((moves += 1) % 20), y });
      assert.equal((await this.texts("dropTarget")).length, 1);
    });
  }

  /** Drags over some text, and keeps the button down. */
  async startSelecting(text: string): Promise<void> {
    const [first, last] = await this.locate(text);
    await desktop.movePointer(this.window, { ...first, x: first.x - 2 });
    await desktop.pointer("mousedown");
    await desktop.movePointer(this.window, { ...last, x: last.x + 3 });
    await eventually(async () => assert.notDeepEqual(await this.texts("selection"), []));
  }

  async select(text: string): Promise<void> {
    await this.startSelecting(text);
    await desktop.pointer("mouseup");
  }
}

/** Opens the window on a probe. A second one, "other", is there to switch to. */
export async function launchProbes(scene: Scene, files?: Record<string, string>) {
  const repository = await scene.sandbox.repository("shop", files);
  const probe = await Probe.start(scene, repository, "probe");
  const other = await Probe.start(scene, repository, "other");
  const pane = await Pane.in(await scene.launch());
  await pane.open(probe);
  await pane.print(probe, "");
  const reattach = async () => {
    await pane.open(other);
    await pane.open(probe);
  };
  return { pane, page: pane.page, probe, other, reattach };
}

export function clipboardHolds(text: string): Promise<void> {
  return eventually(async () => assert.equal(await desktop.clipboardText(), text));
}

export function numberedLines(count: number, prefix = "line"): string {
  return Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}\n`).join("");
}
