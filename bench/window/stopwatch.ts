import type { App } from "../../e2e/harness/app.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";

/**
 * Runs in the page, and only watches it. A key event's `timeStamp` is when the display server made
 * it, so the time that it waits for a busy page counts. A message that is posted in an animation
 * frame arrives after that frame has been drawn.
 */
const START = `
  const [line] = arguments;
  const isRow = (row) => row.textContent.trimEnd() === line && row.offsetParent !== null;
  const isShown = () => [...document.querySelectorAll(".xterm-rows > div")].some(isRow);
  if (isShown()) throw new Error(line + " is on screen before the key is pressed");
  window.stopwatch = new Promise((resolve) => {
    let pressed;
    const onKey = (event) => (pressed = event.timeStamp);
    const observer = new MutationObserver(() => {
      if (pressed === undefined || !isShown()) return;
      observer.disconnect();
      removeEventListener("keydown", onKey, true);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - pressed);
      requestAnimationFrame(() => port2.postMessage(null));
    });
    addEventListener("keydown", onKey, true);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
`;

/** Presses real keys, named as xdotool names them, and times the drawing of a terminal's `line`. */
export async function untilDrawn(sandbox: Sandbox, app: App, keys: string, line: string) {
  await app.driver.executeScript(START, line);
  await sandbox.run(findProgram("xdotool"), ["key", keys]);
  return app.driver.executeAsyncScript<number>("window.stopwatch.then(arguments[0])");
}
