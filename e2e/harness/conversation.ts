import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { Key, type WebDriver } from "selenium-webdriver";

import { ROOT } from "../../scripts/lib/folders.ts";
import type { Page } from "./page.ts";
import type { Sandbox } from "./sandbox.ts";

export const ACP_STAND_IN = "acp-stand-in";

const SCRIPT = join(ROOT, "crates", "cli", "tests", "cli", "acp_stand_in.pl");

/** Adds the agent that runs each prompt as Perl to the settings, so call it after `configure`. */
export function installAcpStandIn(sandbox: Sandbox): void {
  const script = readFileSync(SCRIPT, "utf8");
  const program = sandbox.write(join(".local", "bin", ACP_STAND_IN), script, 0o755);
  const settings = join(sandbox.berthHome, "config.toml");
  if (!existsSync(settings)) sandbox.configure("");
  appendFileSync(settings, `\n[agents.${ACP_STAND_IN}]\nacp_command = ["${program}"]\n`);
}

/** The Agent view in front. */
export class AgentView {
  constructor(private readonly page: Page) {}

  /** Waits until the rows that are drawn show `pattern`. */
  shows(pattern: RegExp): Promise<RegExpMatchArray> {
    return this.page.shows("items", pattern);
  }

  async send(prompt: string): Promise<void> {
    await this.page.fill("Message", prompt);
    await this.page.type(Key.ENTER);
    await this.page.holds("Message", "");
  }

  /** Waits for a request for permission, and chooses the option of this name. */
  async answer(option: string): Promise<void> {
    await this.page.clickWithin("permission", option);
  }

  cancel(): Promise<void> {
    return this.page.click("Stop");
  }

  async renderedItems(): Promise<number> {
    return (await this.page.texts("items")).length;
  }
}

export interface DrawingCost {
  rowsAdded: number;
  /** Changes within rows that were already drawn. */
  rowsChanged: number;
  mostRows: number;
  /** Items that the page had, drawn or not. */
  mostHeld: number;
}

const BEGIN_COUNTING = `
  const cost = { rowsAdded: 0, rowsChanged: 0, mostRows: 0, mostHeld: 0 };
  const observer = new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      cost.rowsAdded += [...addedNodes].filter((node) => node.dataset?.item).length;
      if ((target.closest ? target : target.parentElement)?.closest("[data-item]")) cost.rowsChanged += 1;
    }
    const held = Number(document.querySelector(".conversation")?.dataset.held ?? 0);
    cost.mostHeld = Math.max(cost.mostHeld, held);
    cost.mostRows = Math.max(cost.mostRows, document.querySelectorAll("[data-item]").length);
  });
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(document.querySelector("main"), everything);
  window.counting = { cost, observer };
`;

/** Follows the first row in view, until the page has read whatever it wants to near there. */
const SCROLL_BY = `
  const [pixels, done] = arguments;
  const scroller = document.querySelector(".conversation");
  const topOf = (element) => element.getBoundingClientRect().top;
  const row = [...scroller.querySelectorAll("[data-item]")].find((row) => topOf(row) >= topOf(scroller));
  const before = topOf(row);
  scroller.scrollTop += pixels;
  const below = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
  const isPaging = () => (pixels < 0 ? scroller.scrollTop : below()) < 600;
  const look = () =>
    isPaging() ? requestAnimationFrame(look) : done(Math.round(topOf(row) - before));
  requestAnimationFrame(() => requestAnimationFrame(look));
`;

const MATCH_IN_SIGHT = `
  const [range] = CSS.highlights.get("conversation-match") ?? [];
  if (!range) return null;
  const { x, y, width, height } = range.getBoundingClientRect();
  const there = document.elementFromPoint(x + width / 2, y + height / 2);
  return there === range.startContainer.parentElement ? String(range) : null;
`;

/** Measures how the Agent view in front draws. */
export class ConversationProbe {
  constructor(private readonly driver: WebDriver) {}

  async beginCounting(): Promise<void> {
    await this.driver.executeScript(BEGIN_COUNTING);
  }

  counted(): Promise<DrawingCost> {
    return this.driver.executeScript("counting.observer.disconnect(); return counting.cost");
  }

  /** What a search has marked, unless it is scrolled out of sight. */
  matchInSight(): Promise<string | null> {
    return this.driver.executeScript(MATCH_IN_SIGHT);
  }

  /** Returns how far a row in view has moved. There must be a page or more that way. */
  scrollBy(pixels: number): Promise<number> {
    return this.driver.executeAsyncScript(SCROLL_BY, pixels);
  }
}
