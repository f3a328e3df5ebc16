// Times a key from outside the window. A key event's own `timeStamp` will not do: in WebKitGTK it
// can lie several milliseconds in the future.
import { spawn } from "node:child_process";
import { once } from "node:events";

import type { App } from "../../e2e/harness/app.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { withinDeadline } from "../../e2e/harness/waiting.ts";

/** As xdotool names them. */
export interface Chord {
  modifiers: string;
  key: string;
}

/** An element that is in view, and whose text matches a regular expression. */
export interface Sight {
  selector: string;
  text: string;
}

/**
 * Runs in the page, and only watches it. A new ResizeObserver is called late in the frame that
 * will show the sight, and a message that is posted then arrives after that frame has been drawn.
 */
const WATCH = `
  const [{ selector, text }] = arguments;
  const pattern = new RegExp(text, "i");
  const matches = (element) => pattern.test(element.textContent) && element.offsetParent !== null;
  const isShown = () => [...document.querySelectorAll(selector)].some(matches);
  if (isShown()) throw new Error(text + " is on screen before the clock has started");
  window.drawnAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!isShown()) return;
      observer.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(Date.now());
      const frame = new ResizeObserver(() => {
        frame.disconnect();
        port2.postMessage(null);
      });
      frame.observe(document.body);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
`;

/** xdotool starts, holds the modifiers and prints something first, so that only the key is timed. */
async function holdModifiers(sandbox: Sandbox, { modifiers, key }: Chord) {
  const xdotool = spawn(findProgram("xdotool"), ["-"], { env: sandbox.env });
  xdotool.stdin.write(`keydown ${modifiers}\ngetmouselocation\n`);
  await withinDeadline("Starting xdotool", once(xdotool.stdout, "data"));
  return {
    press: () => xdotool.stdin.write(`key --delay 0 ${key}\n`),
    release: () => {
      xdotool.stdin.end(`keyup ${modifiers}\n`);
      return once(xdotool, "exit");
    },
  };
}

/** Starts to watch, and returns a promise of the time at which the sight has been drawn. */
export async function watchFor(app: App, sight: Sight): Promise<{ drawnAt: Promise<number> }> {
  await app.driver.executeScript(WATCH, sight);
  return { drawnAt: app.driver.executeAsyncScript<number>("window.drawnAt.then(arguments[0])") };
}

/** `line` has no character that is special in a regular expression, except `$`. */
export function terminalLine(line: string): Sight {
  return { selector: ".xterm-rows > div", text: `^${line.replaceAll("$", "\\$")}\\s*$` };
}

/** The milliseconds from pressing real keys until the window has drawn `sight`. */
export async function untilDrawn(sandbox: Sandbox, app: App, chord: Chord, sight: Sight) {
  const { drawnAt } = await watchFor(app, sight);
  const keyboard = await holdModifiers(sandbox, chord);
  const pressedAt = Date.now();
  keyboard.press();
  return (await drawnAt.finally(keyboard.release)) - pressedAt;
}
