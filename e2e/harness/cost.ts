// Usage to look at, and the cost view as a user meets it.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";

import { By, Key } from "selenium-webdriver";

import type { App } from "./app.ts";
import { activate, movePointer, onlyWindowOf, pointer, press, windowsOf } from "./desktop.ts";
import type { Scene } from "./scene.ts";
import { eventually } from "./waiting.ts";

const DAY_MS = 86_400_000;

/** A call of this model, with the usual tokens, costs $1: 20, 7, 13 and 60 cents. */
export const PRICED = `[prices.dollar-model]
input = 20
cache_read = 1
cache_write = 6.5
output = 120
`;

const USUAL_TOKENS = {
  input_tokens: 10_000,
  cache_read_input_tokens: 70_000,
  cache_creation_input_tokens: 20_000,
  output_tokens: 5000,
};

export interface Calls {
  /** It decides the project and the task. */
  cwd: string;
  calls?: number;
  model?: string;
  daysAgo?: number;
}

/** Puts the sandbox where it is about noon, so that no test meets midnight. */
export function atNoon({ sandbox }: Scene): void {
  sandbox.env.TZ = `NOON${new Date().getUTCHours() - 12}`;
}

/** A conversation, as Claude Code records it. */
export function transcript({ cwd, calls = 1, model = "dollar-model", daysAgo = 0 }: Calls): string {
  const sessionId = randomUUID();
  const timestamp = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  const record = () => ({
    type: "assistant",
    uuid: randomUUID(),
    requestId: `req_${randomUUID()}`,
    message: { id: `msg_${randomUUID()}`, role: "assistant", model, usage: USUAL_TOKENS },
    sessionId,
    timestamp,
    cwd,
  });
  return Array.from({ length: calls }, () => `${JSON.stringify(record())}\n`).join("");
}

/** Has the core count these calls. */
export async function spend({ sandbox, berth }: Scene, ...conversations: Calls[]): Promise<void> {
  const folder = join("transcripts", randomUUID());
  for (const each of conversations)
    sandbox.write(join(folder, `${randomUUID()}.jsonl`), transcript(each));
  await berth.run("usage", "import", "--agent", "claude", join(sandbox.home, folder));
}

export class CostView {
  constructor(private readonly app: App) {}

  async open(): Promise<void> {
    await this.app.page.chord([Key.CONTROL, Key.SHIFT], "4");
    await this.app.page.shows("dialog", /At list prices/);
  }

  /** Waits until the table has these names and costs. */
  lists(rows: [name: string, cost: string][]): Promise<void> {
    const script = `return [...document.querySelectorAll(".breakdown tbody tr")]
      .map((row) => [row.firstChild.textContent, row.lastChild.textContent])`;
    return eventually(async () => assert.deepEqual(await this.#run(script), rows));
  }

  /** Waits until the totals have exactly these tokens: input, cache read, cache write and output. */
  hasTokens(counts: string[]): Promise<void> {
    const script = `return [...document.querySelectorAll('.totals > [title$=" tokens"]')]
      .map(({ title }) => title.split(" ")[0])`;
    return eventually(async () => assert.deepEqual(await this.#run(script), counts));
  }

  /** Waits until the chart both shows and reads out `pattern`. */
  chartSays(pattern: RegExp): Promise<void> {
    const script = `return [
      document.querySelector(".chart-plot").getAttribute("aria-valuetext"),
      [...document.querySelector(".chart-readout").children].map((fact) => fact.innerText).join(", "),
    ]`;
    return eventually(async () => {
      for (const text of await this.#run<string[]>(script)) assert.match(text, pattern);
    });
  }

  /** `share` runs from 0 at the chart's left edge to 1 at its right. */
  async pointAtChart(share: number): Promise<void> {
    const origin = await this.app.driver.findElement(By.css(".chart-plot"));
    const x = Math.round((share - 0.5) * (await origin.getRect()).width);
    await this.app.driver.actions().move({ origin, x, duration: 0 }).perform();
  }

  /** With the real pointer: after a right click of its own, the driver types "$" as "4". */
  async openMenuOfFirstTask(): Promise<void> {
    const row = this.app.driver.findElement(By.css('[role="treeitem"][data-task]'));
    const { x, y, width, height } = await row.getRect();
    await movePointer(await onlyWindowOf([this.app.pid]), { x: x + width / 2, y: y + height / 2 });
    await pointer("click", "right");
  }

  /** Accepts the name that the system's save dialog offers. */
  async acceptSaveDialog(): Promise<void> {
    const dialog = await eventually(async () => {
      const windows = await windowsOf([this.app.pid]);
      return windows.find(({ title }) => title === "Export usage") ?? assert.fail("no dialog");
    });
    await activate(dialog);
    await press("Return");
  }

  /** Starts to note the page's calls to the core, and returns what reads their methods. */
  async recordCalls(): Promise<() => Promise<string[]>> {
    await this.#run(`window.methods = [];
      const send = window.fetch;
      window.fetch = (url, options) => {
        if (String(url).endsWith("/call")) window.methods.push(JSON.parse(options.body).method);
        return send(url, options);
      };`);
    return () => this.#run("return window.methods");
  }

  #run<T>(script: string): Promise<T> {
    return this.app.driver.executeScript(script);
  }
}
