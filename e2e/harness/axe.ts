// Checks what the window shows with axe-core: WCAG 2.2 at level AA, and axe's best practices.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import type { AxeResults, Result, RunOptions } from "axe-core";

import type { App } from "./app.ts";

const SOURCE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

const OPTIONS: RunOptions = {
  resultTypes: ["violations"],
  rules: { "target-size": { enabled: true } },
};

/** A colour that is still fading in would be judged as it is at that moment. */
const RUN = `
  const [options, done] = arguments;
  const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
  Promise.allSettled(document.getAnimations().filter(ends).map(({ finished }) => finished))
    .then(() => axe.run(document, options))
    .then(({ violations }) => done({ violations }), (error) => done({ error: String(error) }));
`;

type Outcome = Pick<AxeResults, "violations"> | { error: string };

function describe({ id, nodes }: Result): string[] {
  return nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`);
}

/** One entry for each element that breaks a rule. */
export async function violationsIn({ driver }: App): Promise<string[]> {
  const isLoaded = await driver.executeScript<boolean>('return "axe" in window');
  if (!isLoaded) await driver.executeScript(readFileSync(SOURCE, "utf8"));
  const outcome = await driver.executeAsyncScript<Outcome>(RUN, OPTIONS);
  if ("error" in outcome) assert.fail(`axe did not finish: ${outcome.error}`);
  return outcome.violations.flatMap(describe);
}

/** Judges the page as it is now, so first wait for what `name` should show. */
export async function assertAccessible(app: App, name: string): Promise<void> {
  const violations = await violationsIn(app);
  assert.ok(violations.length === 0, `${name} is not accessible:\n\n${violations.join("\n\n")}`);
}
