// The review desk and the Changes tab, as a user meets them.
import assert from "node:assert/strict";

import { By, Key, type WebElement } from "selenium-webdriver";

import type { App } from "./app.ts";
import { eventually } from "./waiting.ts";

/** Lines of code that differ by their number, counted from 1. */
export function sourceLines(name: string, count: number): string[] {
  return Array.from({ length: count }, (_, at) => `export const ${name}${at + 1} = ${at + 1};`);
}

export const asFile = (lines: string[]) => `${lines.join("\n")}\n`;

/** Tauri sends each call with `fetch`. This notes them, and refuses the method that is named. */
const INTERCEPT = `
  window.refused = arguments[0];
  if (window.calls) return;
  window.calls = [];
  const send = window.fetch;
  window.fetch = (url, options) => {
    const method = String(url).endsWith("/call") && JSON.parse(options.body).method;
    window.calls.push(method);
    if (method !== window.refused) return send(url, options);
    const error = { kind: "other", message: "the disk is full", remedy: "free some space" };
    const headers = { "Tauri-Response": "error", "Content-Type": "application/json" };
    return Promise.resolve(new Response(JSON.stringify(error), { headers }));
  };
`;

export class Desk {
  constructor(private readonly app: App) {}

  /** Returns once the diff has the keyboard. */
  async open(): Promise<void> {
    await this.app.page.shortcut("showDesk");
    await this.focused();
  }

  focused(): Promise<void> {
    return this.#is(".diff:focus", "true", [true]);
  }

  /** Waits until these are the changed lines that are drawn, each after its sign. */
  changes(lines: string[]): Promise<void> {
    const signed = '(node.dataset.of === "old" ? "-" : "+") + node.textContent';
    return this.#is(".diff-line[data-changed]", signed, lines);
  }

  /** Waits until these are the marked words that are drawn. */
  changedWords(words: string[]): Promise<void> {
    return this.#is(".changed-words", "node.textContent", words);
  }

  async highlights(keyword: string): Promise<void> {
    await eventually(async () => {
      assert.ok((await this.#read(".diff .syntax-keyword", "node.textContent")).includes(keyword));
    });
  }

  /** Waits until these files are the collapsed ones. */
  collapsed(paths: string[]): Promise<void> {
    const files = '.diff-file:has(.diff-title[aria-expanded="false"])';
    return this.#is(files, 'node.getAttribute("aria-label")', paths);
  }

  pictures(widths: number[]): Promise<void> {
    return this.#is(".diff-images img", "node.naturalWidth", widths);
  }

  cursorIsOn(text: string): Promise<void> {
    return this.#is(".diff-row[data-cursor]", "node.textContent", [text]);
  }

  /** Waits until the Changes tab has these rows. */
  listsChanges(rows: string[]): Promise<void> {
    const text = '(node.querySelector(".change-name")?.title ?? node.innerText.trim())';
    return this.#is('[aria-label="Changed files"] .change-row', text, rows);
  }

  async clickLine(text: string): Promise<void> {
    await eventually(async () => (await this.#line(text)).findElement(By.css("code")).click());
  }

  /** Drags from one line's number to another's, which begins a comment. */
  async dragOver(first: string, last = first): Promise<void> {
    const numberOf = async (text: string) =>
      (await eventually(() => this.#line(text))).findElement(By.css(".diff-number"));
    const [from, to] = [await numberOf(first), await numberOf(last)];
    const actions = this.app.driver.actions().move({ origin: from, duration: 0 }).press();
    await actions.move({ origin: to, duration: 0 }).release().perform();
  }

  /** Types into the comment that has just been begun. */
  async write(text: string): Promise<void> {
    await this.#is(".comment textarea:focus", "true", [true]);
    await this.app.page.type(text);
  }

  submit(): Promise<void> {
    return this.app.page.chord([Key.CONTROL], Key.ENTER);
  }

  /** Returns once the comment's field has gone, and so nothing more will move. */
  async save(): Promise<void> {
    await this.submit();
    await this.#is(".comment textarea", "true", []);
  }

  /** Writes a comment on a line that is in view, and saves it. */
  async comment(line: string, text: string): Promise<void> {
    await this.dragOver(line);
    await this.write(text);
    await this.save();
  }

  /** How far down the window a line is drawn. */
  heightOf(text: string): Promise<number> {
    return eventually(async () => (await (await this.#line(text)).getRect()).y);
  }

  async scrollTo(share: number): Promise<void> {
    const script = `const port = document.querySelector(".diff");
      port.scrollTop = port.scrollHeight * arguments[0];`;
    await this.app.driver.executeScript(script, share);
  }

  /** From now on, calls are counted, and those of `method` fail. */
  async intercept(method: string | null = null): Promise<void> {
    await this.app.driver.executeScript(INTERCEPT, method);
  }

  async callsOf(method: string): Promise<number> {
    const calls = await this.app.driver.executeScript<string[]>("return window.calls");
    return calls.filter((called) => called === method).length;
  }

  async #line(text: string) {
    const script = `return [...document.querySelectorAll(".diff-line")]
      .findLast((line) => line.textContent === arguments[0])`;
    const line = await this.app.driver.executeScript<WebElement | null>(script, text);
    return line ?? assert.fail(`no line "${text}" is drawn`);
  }

  #read(selector: string, ofNode: string): Promise<unknown[]> {
    const script = `return [...document.querySelectorAll(arguments[0])].map((node) => ${ofNode})`;
    return this.app.driver.executeScript(script, selector);
  }

  async #is(selector: string, ofNode: string, expected: unknown[]): Promise<void> {
    await eventually(async () => assert.deepEqual(await this.#read(selector, ofNode), expected));
  }
}
