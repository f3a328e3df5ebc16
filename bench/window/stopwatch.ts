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

/**
 * Runs in the page, and only watches it. A new ResizeObserver is called late in the frame that
 * will show the line, and a message that is posted then arrives after that frame has been drawn.
 */
const WATCH_FOR_LINE = `
  const [line] = arguments;
  const isRow = (row) => row.textContent.trimEnd() === line && row.offsetParent !== null;
  const isShown = () => [...document.querySelectorAll(".xterm-rows > div")].some(isRow);
  if (isShown()) throw new Error(line + " is on screen before the key is pressed");
  window.lineDrawnAt = new Promise((resolve) => {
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

/** The milliseconds from pressing real keys until a terminal has drawn `line`. */
export async function untilDrawn(sandbox: Sandbox, app: App, chord: Chord, line: string) {
  await app.driver.executeScript(WATCH_FOR_LINE, line);
  const drawnAt = app.driver.executeAsyncScript<number>("window.lineDrawnAt.then(arguments[0])");
  const keyboard = await holdModifiers(sandbox, chord);
  const pressedAt = Date.now();
  keyboard.press();
  return (await drawnAt.finally(keyboard.release)) - pressedAt;
}
