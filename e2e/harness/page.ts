// The page as a user meets it. Every selector lives here.
import assert from "node:assert/strict";

import { By, Key, type WebDriver, type WebElement } from "selenium-webdriver";

import { type Point, whileHolding } from "./desktop.ts";
import { eventually } from "./waiting.ts";

const REGIONS = {
  main: "main",
  body: "body",
  heading: "h1",
  dialog: '[role="dialog"]',
  alerts: '[role="alert"]',
  toasts: ".toasts",
  outcome: '[aria-label="Outcome"]',
  statusBar: "footer.status-bar",
  projects: '[role="treeitem"][data-project]',
  tasks: '[role="treeitem"][data-task]',
  selectedTask: '[role="treeitem"][data-task][aria-selected="true"]',
  inbox: "[data-waiting]:not([data-left])",
  notes: ".session-notes .note",
  prompts: '[aria-label="Prompts"] > li:not([data-over]) .prompt-row',
  earlierPrompts: '[aria-label="Prompts"] > li[data-over] .prompt-row',
  action: '[aria-label="Action"]',
  tabs: '.tab-bar [role="tab"]',
  withheld: 'ul[aria-label="Withheld variables"] li',
  terminal: ".xterm-rows > div",
  transcript: '[role="dialog"] .xterm-rows > div',
  menu: '[role="menu"][data-open]',
  choices: "[cmdk-item]",
  chosen: '[cmdk-item][aria-selected="true"]',
  choiceGroups: "[cmdk-group-heading]",
  highlights: "[cmdk-item] mark",
  searchSummary: '[role="dialog"] output',
  landing: '[aria-label="Landing"]',
  scripts: '[aria-label="Scripts"] pre',
  dropped: '[aria-label="Dropped folders"] li',
  closedTasks: "[data-closed]",
  side: '[aria-label="Side panel"]:is(aside)',
  turns: '[aria-label="Turns"] [role="treeitem"]',
  files: '[aria-label="Files"] [role="treeitem"]',
  ignoredFiles: '[aria-label="Files"] .ignored',
  matches: '[aria-label="Matches"] [role="treeitem"]',
  editor: ".cm-line",
  onlyTheirs: ".cm-line.only-theirs",
  onlyMine: ".cm-line.only-mine",
  fileBar: ".file-bar",
  unsavedTabs: '[role="tab"]:has([aria-label="Not saved"])',
  diff: ".diff",
  comments: ".comment",
  deskFooter: ".desk-footer",
  incidents: ".health .incident",
  checks: ".health .check",
  loads: ".loads tbody tr",
  strays: ".health .stray",
  keptWorktrees: ".health .kept",
  gauges: ".gauge",
  jobs: ".health .job",
  reclaimable: '[aria-label="Reclaimable space"]',
  pages: '[role="dialog"] [role="tab"]',
  chosenPage: '[role="dialog"] [role="tab"][aria-selected="true"]',
  sheetLines: ".sheet li",
  agentView: ".agent-view",
  items: ".conversation [data-item]",
  foundItem: ".conversation [data-found]",
  permission: '[aria-label="Permission"]',
  completions: '[aria-label="Completions"] [role="option"]',
  messageTools: ".message-tools",
  queuedMessages: '[aria-label="Queued prompts"] .prompt-row',
  messageField: ".message-field",
  codeKeywords: ".code-block .syntax-keyword",
  links: '.conversation [role="link"]',
};

export type Region = keyof typeof REGIONS;

/** Each is pressed with Ctrl+Shift. */
const SHORTCUTS = {
  newTask: "n",
  renameTask: "r",
  closeTask: "x",
  land: "m",
  newShell: "t",
  renameSession: "s",
  restartSession: Key.ENTER,
  closeSession: "w",
  nextTask: "j",
  palette: "p",
  search: "g",
  sheet: Key.F1,
  sidebar: "b",
  nextWaiting: "i",
  review: "y",
  explain: "h",
  interrupt: ".",
  compose: "l",
  queue: "q",
  showDesk: "3",
  health: "5",
  showTurns: "8",
  showFiles: "9",
  toggleSide: "\\",
};

const MOST_PAGES = 50;
const CLICKABLE = `button, label, [role^="menuitem"], [role="option"], [role="treeitem"],
  [role="radio"], [role="switch"]`;
const SIDEBAR_EDGE = '[role="separator"][aria-label="Sidebar width"]';

/** Finds a control by its label or its first line of text. An open menu or dialog comes first. */
const FIND_CONTROL = `
  const [selector, name, within] = arguments;
  const layers = ['[role="menu"][data-open]', '[data-open] [role="listbox"]:not([cmdk-list]), [role="listbox"][data-open]', '[role="dialog"]', "body"];
  const layer = within ?? layers.map((layer) => document.querySelector(layer)).find(Boolean);
  const names = (node) => [node.getAttribute("aria-label"), node.innerText.trim().split("\\n")[0]];
  const usable = (node) => !node.disabled && node.getAttribute("aria-disabled") !== "true";
  return [...layer.querySelectorAll(selector)].find((n) => names(n).includes(name) && usable(n));
`;

/** Swallows the next press if it misses the element, which may move after the driver has aimed. */
const AIM = `
  const [element] = arguments;
  // The driver does not scroll to what is within the window, though its own list clips it.
  element.scrollIntoView({ block: "nearest" });
  const aim = (window.aim = { watch: new AbortController() });
  const guard = (event) => {
    if (event.type === "pointerdown") aim.missed ??= !element.contains(event.target);
    if (!aim.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    addEventListener(type, guard, { capture: true, signal: aim.watch.signal });
  }
`;
const HAS_MISSED = "window.aim?.watch.abort(); return window.aim?.missed";

const firstLine = (text: string) => text.trim().split("\n")[0];

export class Page {
  constructor(private readonly driver: WebDriver) {}

  /** The text of each element in a region. */
  async texts(region: Region): Promise<string[]> {
    const property = REGIONS[region].includes(".xterm") ? "textContent" : "innerText";
    const texts = await this.#read<string>(REGIONS[region], `node.${property}`);
    return texts.map((text) => text.replaceAll("\u00a0", " ").trimEnd());
  }

  /** Waits until a region shows `pattern`, in which `^` and `$` match at each line. */
  shows(region: Region, pattern: RegExp): Promise<RegExpMatchArray> {
    return eventually(async () => {
      const text = (await this.texts(region)).join("\n");
      const match = text.match(new RegExp(pattern, "m"));
      return match ?? assert.fail(`no ${pattern} in the ${region}, which shows:\n${text}`);
    });
  }

  /** Waits until a region's elements have exactly these names: their first lines. */
  async lists(region: Region, names: string[]): Promise<void> {
    await eventually(async () => {
      assert.deepEqual((await this.texts(region)).map(firstLine), names);
    });
  }

  /** The labels in a region that end in an ellipsis. */
  async cutLabels(region: Region): Promise<string[]> {
    const ifCut = "node.scrollWidth > node.clientWidth ? [node.textContent] : []";
    return (await this.#read<string[]>(`${REGIONS[region]} .truncate`, ifCut)).flat();
  }

  /** The tag of every element inside a region. */
  tagsIn(region: Region): Promise<string[]> {
    return this.#read(`${REGIONS[region]} *`, "node.localName");
  }

  async agents(): Promise<Record<string, string>> {
    const entry = '[node.getAttribute("aria-label"), node.dataset.state]';
    return Object.fromEntries(
      await this.#read<[string, string]>('[aria-label="Agents"] li', entry),
    );
  }

  async click(name: string): Promise<void> {
    await eventually(async () => this.#press(await this.#control(CLICKABLE, name)));
  }

  /** Waits until a control can be used. */
  async offers(name: string): Promise<void> {
    await eventually(() => this.#control(CLICKABLE, name));
  }

  async clickRow(region: Region, row: string): Promise<void> {
    await eventually(async () => this.#press(await this.#row(region, row)));
  }

  /** Clicks a control of the row, in a region, whose first line is `row`. */
  async clickIn(region: Region, row: string, name: string): Promise<void> {
    await eventually(async () => {
      const element = await this.#row(region, row);
      await this.driver.actions().move({ origin: element, duration: 0 }).perform();
      await this.#press(await this.#control(CLICKABLE, name, element));
    });
  }

  /** Clicks a control in a region that has one element. */
  async clickWithin(region: Region, name: string): Promise<void> {
    await eventually(async () => {
      const element = await this.driver.findElement(By.css(REGIONS[region]));
      await this.#press(await this.#control(CLICKABLE, name, element));
    });
  }

  /** An attribute of each element in a region. */
  attributes(region: Region, name: string): Promise<(string | null)[]> {
    return this.#read(REGIONS[region], `node.getAttribute(${JSON.stringify(name)})`);
  }

  /** The middle of each row of a region, by its first line. */
  async places(region: Region): Promise<Record<string, Point>> {
    const entry = `{ const { x, y, width, height } = node.getBoundingClientRect();
      return [node.innerText.trim().split("\\n")[0], { x: x + width / 2, y: y + height / 2 }]; }`;
    return Object.fromEntries(await this.#read<[string, Point]>(REGIONS[region], entry));
  }

  /** Waits until the page knows whether it has the keyboard, and the core has heard from it since. */
  async hasFocus(expected: boolean): Promise<void> {
    await eventually(async () => {
      assert.equal(await this.driver.executeScript("return document.hasFocus()"), expected);
    });
    await this.refusalOf("call", { method: "core.status", params: {} });
  }

  async fill(label: string, text: string): Promise<void> {
    await eventually(async () => this.#press(await this.#control("input, textarea", label)));
    await this.chord([Key.CONTROL], "a");
    await this.type(text);
  }

  /** Sends keys to whatever has the focus. */
  async type(...keys: string[]): Promise<void> {
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  shortcut(command: keyof typeof SHORTCUTS): Promise<void> {
    return this.chord([Key.CONTROL, Key.SHIFT], SHORTCUTS[command]);
  }

  /** Holds a real key until it has repeated with the focus in a terminal. */
  async holdIntoTerminal(key: string): Promise<void> {
    await this.driver.executeScript(`window.repeated = false;
      const note = (event) => (window.repeated ||= event.repeat && !!event.target.closest(".xterm"));
      addEventListener("keydown", note, { capture: true });`);
    await whileHolding(key, () =>
      eventually(async () => assert.ok(await this.driver.executeScript("return window.repeated"))),
    );
  }

  /** Runs what the palette lists first for `query`, once that is `label`. */
  async pick(query: string, label = query): Promise<void> {
    await this.shortcut("palette");
    await this.type(query);
    await this.lists("chosen", [label]);
    await this.type(Key.ENTER);
  }

  /** Waits until a text field holds `value`. */
  async holds(label: string, value: string): Promise<void> {
    await eventually(async () => {
      assert.equal(
        await (await this.#control("input, textarea", label)).getProperty("value"),
        value,
      );
    });
  }

  /** Waits until a region has a background of this CSS colour. */
  async hasBackground(region: Region, colour: string): Promise<void> {
    await eventually(async () => {
      const colours = await this.#read(REGIONS[region], "getComputedStyle(node).backgroundColor");
      assert.deepEqual(colours, [colour]);
    });
  }

  /** Presses a shortcut that opens a dialog, types `text` there and submits it. */
  async answerDialog(command: keyof typeof SHORTCUTS, text = ""): Promise<void> {
    await this.shortcut(command);
    await this.shows("dialog", /./);
    await this.type(text, Key.ENTER);
    await this.lists("dialog", []);
  }

  /** The id of the session in front, once its terminal has the keyboard. */
  focusedSession(): Promise<string> {
    return eventually(async () => {
      const script = 'return document.activeElement.closest(".xterm")?.closest("[data-session]")';
      const id = await this.driver.executeScript<string | null>(`${script}?.dataset.session`);
      return id ?? assert.fail("no terminal has the keyboard");
    });
  }

  /** Opens a file by quick open, and waits until its text has the keyboard. */
  async edit(query: string, name = query): Promise<void> {
    await this.chord([Key.CONTROL], ".");
    await this.type(query);
    await this.lists("chosen", [name]);
    await this.type(Key.ENTER);
    await this.focusedEditor();
  }

  /** Waits until the field or list with this label has the keyboard. */
  async focusedField(label: string): Promise<void> {
    await eventually(async () => {
      assert.deepEqual(await this.#read(":focus", 'node.getAttribute("aria-label")'), [label]);
    });
  }

  async focusedEditor(): Promise<void> {
    await eventually(async () => {
      const focused = await this.#read(".cm-content:focus", "true");
      assert.equal(focused.length, 1, "no editor has the keyboard");
    });
  }

  /** Types a line at the prompt of the shell in front. */
  async runInShell(line: string): Promise<void> {
    await this.shows("terminal", /^\$$/);
    await this.focusedSession();
    await this.type(line, Key.ENTER);
  }

  /** Pages up until `line` is on screen, and returns every line that was seen on the way. */
  async scrollBackTo(line: string): Promise<Set<string>> {
    let rows = await this.texts("terminal");
    const seen = new Set(rows);
    for (let pages = 0; !seen.has(line); pages += 1) {
      assert.ok(pages < MOST_PAGES, `Shift+PageUp never reached "${line}":\n${rows.join("\n")}`);
      const before = rows;
      await this.chord([Key.SHIFT], Key.PAGE_UP);
      await eventually(async () => {
        rows = await this.texts("terminal");
        assert.notDeepEqual(rows, before, `the scrollback starts after "${line}"`);
      });
      for (const row of rows) seen.add(row);
    }
    return seen;
  }

  /** Its position, counted from 0. */
  async activeTab(): Promise<number> {
    return (await this.#read(REGIONS.tabs, 'node.getAttribute("aria-selected")')).indexOf("true");
  }

  /** The real width of each image in the conversation; 0 for one that could not be shown. */
  imageWidths(): Promise<number[]> {
    return this.#read(`${REGIONS.items} img`, "node.naturalWidth");
  }

  async sidebarWidth(): Promise<number | undefined> {
    return (await this.#read<number>("nav", "node.offsetWidth"))[0];
  }

  async widenSidebar(): Promise<void> {
    await this.driver.findElement(By.css(SIDEBAR_EDGE)).sendKeys(Key.ARROW_RIGHT);
  }

  /** Whether a region's text is drawn light or dark, judged by the colour that it really has. */
  async textShade(region: Region): Promise<"light" | "dark"> {
    const [green] = await this.#read<number>(
      REGIONS[region],
      `{ const canvas = document.createElement("canvas").getContext("2d");
         canvas.fillStyle = getComputedStyle(node).color;
         canvas.fillRect(0, 0, 1, 1);
         return canvas.getImageData(0, 0, 1, 1).data[1]; }`,
    );
    return (green ?? assert.fail(`there is no ${region}`)) > 127 ? "light" : "dark";
  }

  /** Moves the pointer off every control, and waits until the result is painted. */
  async rest(): Promise<void> {
    const bar = await this.driver.findElement(By.css(REGIONS.statusBar));
    await this.driver.actions().move({ origin: bar, duration: 0 }).perform();
    await this.driver.executeAsyncScript(`const done = arguments[0];
      const painted = () => requestAnimationFrame(() => requestAnimationFrame(() => done()));
      Promise.allSettled(document.getAnimations().map(({ finished }) => finished)).then(painted);`);
  }

  /** Calls a Tauri command as the page's own code would, and returns its refusal, if any. */
  refusalOf(command: string, args: object = {}): Promise<unknown> {
    const script = `const [command, args, done] = arguments;
      window.__TAURI_INTERNALS__.invoke(command, args).then(() => done(null), done);`;
    return this.driver.executeAsyncScript(script, command, args);
  }

  #read<T>(selector: string, ofNode: string): Promise<T[]> {
    const script = `return [...document.querySelectorAll(arguments[0])].map((node) => ${ofNode})`;
    return this.driver.executeScript(script, selector);
  }

  async #press(element: WebElement): Promise<void> {
    await this.driver.executeScript(AIM, element);
    let missed: unknown;
    try {
      await element.click();
    } finally {
      missed = await this.driver.executeScript(HAS_MISSED);
    }
    assert.ok(!missed, "the control moved away from the click");
  }

  async #row(region: Region, name: string): Promise<WebElement> {
    const index = (await this.texts(region)).findIndex((text) => firstLine(text) === name);
    const rows = await this.driver.findElements(By.css(REGIONS[region]));
    return rows[index] ?? assert.fail(`the ${region} has no row "${name}"`);
  }

  async #control(selector: string, name: string, within?: WebElement): Promise<WebElement> {
    const found = await this.driver.executeScript<WebElement | null>(
      FIND_CONTROL,
      selector,
      name,
      within ?? null,
    );
    return found ?? assert.fail(`there is no usable control named "${name}"`);
  }

  async chord(modifiers: string[], key: string): Promise<void> {
    const actions = this.driver.actions();
    for (const modifier of modifiers) actions.keyDown(modifier);
    actions.sendKeys(key);
    for (const modifier of modifiers.toReversed()) actions.keyUp(modifier);
    await actions.perform();
  }
}
