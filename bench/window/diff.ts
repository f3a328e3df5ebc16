// Opening the review desk on a large diff, and scrolling through it.
import { App } from "../../e2e/harness/app.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { writeIn } from "../../e2e/harness/work.ts";
import { inSequence, pauseBetween, type Result, summarise } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { untilDrawn } from "./stopwatch.ts";

const TARGET_MS = 300;
/** Thirty frames a second, with room for a timer that counts whole milliseconds. */
const FRAME_TARGET_MS = 34;
const FRAME_AIM_MS = 17;
const SHOW_DESK = { modifiers: "ctrl+shift", key: "3" };
const REST_MS = [1500, 2000] as const;

const FUNCTIONS = 5;
const FRAMES = 120;
/** In pixels a frame: a brisk wheel, and a flick that leaves nothing on screen for long. */
const SPEEDS = { Wheel: 40, Flick: 400 };

/** Five lines of each function differ between the two forms, so a file has 50 changed lines. */
function source(file: number, noun: string): string {
  const step = (at: number) => `  total += rate(order.${noun}s[${at}], "${noun}") * ${file};`;
  const body = (at: number) => `/** What part ${at} of an order costs. */
export function part${at}(order: Order, rate: Rate): number {
  if (order.isEmpty) return 0;
  let total = order.base;
${[0, 1, 2, 3, 4].map(step).join("\n")}
  if (total < 0) throw new RangeError("a total cannot be negative");
  for (const discount of order.discounts) {
    total -= discount.amount;
  }
  return Math.round(total);
}
`;
  return Array.from({ length: FUNCTIONS }, (_, at) => body(at)).join("\n");
}

function sources(count: number, noun: string): Record<string, string> {
  const path = (file: number) => `src/part${100 + Math.floor(file / 20)}/file${1000 + file}.ts`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => [path(file), source(file, noun)]),
  );
}

/** Runs in the page. Moves the diff in every frame, and answers with the times between frames. */
const SCROLL = `
  const [pixels, frames, done] = arguments;
  const port = document.querySelector(".diff");
  const times = [];
  const step = () => {
    if (times.push(performance.now()) > frames) return done(times.slice(1).map((at, i) => at - times[i]));
    port.scrollTop += pixels;
    requestAnimationFrame(step);
  };
  requestAnimationFrame(step);
`;

/**
 * The same scrolling with nothing to draw and no script, which is what WebKit itself costs.
 * Rows keep their height, or the desk would fill the screen with ever more of them.
 */
const BLANK = `
  document.head.appendChild(document.createElement("style")).textContent = ".diff-file { visibility: hidden }";
  addEventListener("scroll", (event) => event.stopPropagation(), { capture: true });
`;

/** A new window, so that the page has neither the diff nor any file, and has never drawn a desk. */
async function openAndScroll(sandbox: Sandbox) {
  const app = await App.launch(sandbox);
  await app.page.focusedSession();
  await pauseBetween(REST_MS);
  // The first file is longer than the screen, and is drawn all at once.
  const opened = await untilDrawn(sandbox, app, SHOW_DESK, {
    selector: ".diff-line",
    text: "items",
  });
  await pauseBetween(REST_MS);
  const scroll = (pixels: number) =>
    app.driver.executeAsyncScript<number[]>(SCROLL, pixels, FRAMES);
  const frames = { Wheel: await scroll(SPEEDS.Wheel), Flick: await scroll(SPEEDS.Flick) };
  await app.driver.executeScript(BLANK);
  const blank = await scroll(SPEEDS.Wheel);
  await app.page.shortcut("closeSession");
  await app.page.focusedSession();
  await app.quit();
  return { opened, blank, ...frames };
}

export async function largeDiff(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const repository = await sandbox.repository("project", sources(plan.diffFiles, "line"));
  const { worktree } = await new Cli(sandbox).newTask(repository, "task-1");
  writeIn(worktree, sources(plan.diffFiles, "item"));

  // The Changes tab would fetch the diff before the clock starts.
  const app = await App.launch(sandbox);
  await app.page.click("task-1");
  await app.page.click("Hide the side panel");
  await app.page.focusedSession();
  await app.quit();

  let round = 0;
  const runs = await inSequence(plan.diffViews, () => {
    // So that only the count for the sidebar, as after any turn, has compared these files before.
    writeIn(worktree, { "version.txt": `${(round += 1)}\n` });
    return openAndScroll(sandbox);
  });
  const opened = summarise(
    "Berth",
    runs.map((run) => run.opened),
  );
  const frames = (speed: keyof typeof SPEEDS) =>
    summarise(
      "Berth",
      runs.flatMap((run) => run[speed]),
    );
  const blank = summarise(
    "an empty diff",
    runs.flatMap((run) => run.blank),
  );
  const what = `First screen of a diff of ${plan.diffFiles.toLocaleString("en")} files`;
  const frame = (speed: keyof typeof SPEEDS) =>
    `A frame while it scrolls ${SPEEDS[speed]} px in each`;
  return {
    figures: [
      { what: `${what}, ms`, summaries: [opened] },
      { what: `${frame("Wheel")}, ms`, summaries: [frames("Wheel"), blank] },
      { what: `${frame("Flick")}, ms`, summaries: [frames("Flick")] },
    ],
    goals: [
      { what, value: opened.median, unit: "ms", target: TARGET_MS },
      {
        what: frame("Wheel"),
        value: frames("Wheel").median,
        unit: "ms",
        target: FRAME_TARGET_MS,
        aim: FRAME_AIM_MS,
      },
    ],
  };
}
