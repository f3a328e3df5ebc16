// The person at the window.
import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import type { App } from "../../harness/app.ts";
import { AgentView } from "../../harness/conversation.ts";
import { CostView } from "../../harness/cost.ts";
import type { Page } from "../../harness/page.ts";
import { Desk } from "../../harness/review.ts";
import { eventually } from "../../harness/waiting.ts";
import { BUILDER } from "./builder.ts";
import { lastingName, passingName } from "./crew.ts";
import { DIRECTOR } from "./director.ts";

async function select(page: Page, task: string): Promise<void> {
  // Tasks come and go meanwhile, and a row that moves between press and release gets no click.
  await eventually(async () => {
    await page.clickRow("tasks", task);
    assert.match((await page.texts("selectedTask")).join("\n"), new RegExp(`^${task}$`, "m"));
  });
}

async function visit(page: Page, task: string): Promise<void> {
  await select(page, task);
  await page.shows("terminal", /^>|^Worked on turn/);
}

async function closeDialog(page: Page): Promise<void> {
  await page.type(Key.ESCAPE);
  await page.lists("dialog", []);
}

/** One a day, in turn. */
const VIEWS: ((app: App) => Promise<void>)[] = [
  async function health({ page }) {
    await page.shortcut("health");
    await page.shows("dialog", /was lost/);
    await page.click("Berth");
    await page.shows("dialog", /^Descriptors$/);
    await closeDialog(page);
  },
  async function cost(app) {
    await new CostView(app).open();
    await closeDialog(app.page);
  },
  async function turns({ page }) {
    await page.shortcut("showTurns");
    await page.shows("turns", /./);
    await page.chord([Key.CONTROL, Key.SHIFT], "7");
  },
];

/** While the agents work. Yesterday's tasks stay open all day. */
export async function lookAround(app: App, day: number): Promise<void> {
  await select(app.page, DIRECTOR);
  await new AgentView(app.page).shows(/^It is mended/);
  await select(app.page, BUILDER);
  await new AgentView(app.page).shows(/^The tests pass/);
  await visit(app.page, passingName(day + 3, day - 1));
  await app.page.shows("side", /part\d\.ts/);
  await visit(app.page, lastingName(1));
  await VIEWS[day % VIEWS.length]?.(app);
  await visit(app.page, lastingName(2));
}

/** Comes last, so that each day ends in one terminal and with the worker that colours code alive. */
export async function reviewATask(app: App, day: number): Promise<void> {
  await visit(app.page, passingName(day, day - 1));
  await app.page.shows("side", /part\d\.ts/);
  const desk = new Desk(app);
  await desk.open();
  await desk.highlights("export");
  await visit(app.page, lastingName(0));
}
