// Looks inside the page's terminals, and breaks them.
import assert from "node:assert/strict";

import type { App } from "./app.ts";
import { eventually } from "./waiting.ts";

/** A resize observer runs after every animation callback, and so sees what is then painted. */
const WATCH_FRAMES = `
  const [text] = arguments;
  const pulse = document.body.appendChild(document.createElement("div"));
  pulse.style = "position: fixed; height: 1px";
  window.frameCounts = { with: 0, without: 0 };
  const shown = () => document.querySelector(".xterm-rows").textContent.replaceAll("\\u00a0", " ").includes(text);
  new ResizeObserver(() => (frameCounts[shown() ? "with" : "without"] += 1)).observe(pulse);
  const beat = () => {
    pulse.style.width = pulse.style.width === "1px" ? "2px" : "1px";
    requestAnimationFrame(beat);
  };
  beat();
`;

/** Counts the frames from now on that show `text`, and those that do not. */
export async function watchFrames({ driver }: App, text: string) {
  await driver.executeScript(WATCH_FRAMES, text);
  return () => driver.executeScript<{ with: number; without: number }>("return frameCounts");
}

/** xterm calls this for each combining character, from inside its parser. */
const BREAK_PARSER = `
  let [times] = arguments;
  const original = (window.fromCharCode ??= String.fromCharCode);
  String.fromCharCode = (...codes) => {
    if (codes[0] === 0x301 && times-- > 0) throw new Error("a fault that the test put there");
    return original(...codes);
  };
`;

export const BREAKING_TEXT = "e\u0301";

/** Makes xterm throw at `BREAKING_TEXT` so many times. */
export async function breakParser({ driver }: App, times: number): Promise<void> {
  await driver.executeScript(BREAK_PARSER, times);
}

export async function loseWebglContext({ driver }: App): Promise<void> {
  await driver.executeAsyncScript(`const done = arguments[0];
    const canvas = document.querySelector(".xterm-screen canvas:not(.xterm-link-layer)");
    addEventListener("webglcontextlost", () => done(), { capture: true, once: true });
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();`);
}

export function visibility({ driver }: App): Promise<string> {
  return driver.executeScript("return document.visibilityState");
}

export function screenOrigin({ driver }: App): Promise<{ x: number; y: number }> {
  return driver.executeScript(
    'const { x, y } = document.querySelector(".xterm-screen").getBoundingClientRect(); return { x, y }',
  );
}

/** Shows that a snapshot has been parsed, even one that changes nothing in view. */
export function untilPaletteHas({ driver }: App, colour: string): Promise<void> {
  const styles = "return document.documentElement.textContent";
  return eventually(async () =>
    assert.ok((await driver.executeScript<string>(styles)).includes(colour)),
  );
}
