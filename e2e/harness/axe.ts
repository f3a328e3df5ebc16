// Checks what the window shows with axe-core: WCAG 2.2 at level AA, and axe's best practices.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import type { AxeResults, ContextObject, Result, Spec } from "axe-core";
import type { WebDriver } from "selenium-webdriver";

import type { App } from "./app.ts";

const SOURCE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

/** A program chooses the text and the colours of its own screen. */
const CONTEXT: ContextObject = { exclude: [".xterm-rows"] };

const CONFIGURATION: Spec = {
  rules: [
    { id: "target-size", enabled: true },
    // Only a row's title is its label. Its counts and age, or a tile's screen, are not spoken to it.
    { id: "label-content-name-mismatch", selector: ':not([role="treeitem"], .tile)' },
  ],
  checks: [
    // A menu or a tooltip floats over the page, as a dialog does, and so is in no landmark.
    { id: "region", options: { regionMatcher: '[role="dialog"], svg, .positioner' } },
  ],
};

/** A colour that is still fading in would be judged as it is at that moment. */
const RUN = `
  const [context, done] = arguments;
  const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
  Promise.allSettled(document.getAnimations().filter(ends).map(({ finished }) => finished))
    .then(() => axe.run(context, { resultTypes: ["violations"] }))
    .then(({ violations }) => done({ violations }), (error) => done({ error: String(error) }));
`;

type Outcome = Pick<AxeResults, "violations"> | { error: string };

function describe({ id, nodes }: Result): string[] {
  return nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`);
}

async function load(driver: WebDriver): Promise<void> {
  if (await driver.executeScript('return "axe" in window')) return;
  await driver.executeScript(readFileSync(SOURCE, "utf8"));
  await driver.executeScript("axe.configure(arguments[0])", CONFIGURATION);
}

/** One entry for each element that breaks a rule. */
export async function violationsIn({ driver }: App): Promise<string[]> {
  await load(driver);
  const outcome = await driver.executeAsyncScript<Outcome>(RUN, CONTEXT);
  if ("error" in outcome) assert.fail(`axe did not finish: ${outcome.error}`);
  return outcome.violations.flatMap(describe);
}

/** Judges the page as it is now, so first wait for what `name` should show. */
export async function assertAccessible(app: App, name: string): Promise<void> {
  const violations = await violationsIn(app);
  assert.ok(violations.length === 0, `${name} is not accessible:\n\n${violations.join("\n\n")}`);
}
