import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { Builder, Key } from "selenium-webdriver";

import { hasProgram } from "../../scripts/lib/system-packages.ts";
import { freePort } from "../harness/app.ts";
import { binary } from "../harness/binaries.ts";
import { Page } from "../harness/page.ts";
import { findProgram } from "../harness/sandbox.ts";
import { DEADLINE_MS, eventually, withinDeadline } from "../harness/waiting.ts";
import { IS_WINDOWS, PROMPT, sum, User } from "./user.ts";

/** On Linux, tauri-driver only passes requests on, so it need not be installed. */
async function driverFor(user: User) {
  const program = (name: string) => findProgram(IS_WINDOWS ? `${name}.exe` : name);
  const native = program(IS_WINDOWS ? "msedgedriver" : "WebKitWebDriver");
  const window = binary("berth-desktop");
  if (!IS_WINDOWS && !hasProgram("tauri-driver")) {
    return {
      server: native,
      args: [],
      options: { "webkitgtk:browserOptions": { binary: window } },
    };
  }
  // Edge's driver looks in this folder for the port to connect to.
  const webviewOptions = { userDataFolder: join(user.berthHome, "webview") };
  return {
    server: program("tauri-driver"),
    args: [`--native-driver=${native}`, `--native-port=${await freePort()}`],
    options: { "tauri:options": { application: window, webviewOptions } },
  };
}

/** WebKit's driver ends the window only after answering, and the next would raise a survivor. */
async function untilWindowIsGone(user: User): Promise<void> {
  if (IS_WINDOWS) return;
  await eventually(async () => {
    const socket = connect(join(user.berthHome, "run", "window.sock"));
    const connected = once(socket, "connect").finally(() => socket.destroy());
    await assert.rejects(connected, { code: "ECONNREFUSED" });
  });
}

async function inWindow(user: User, act: (page: Page) => Promise<void>): Promise<void> {
  const { server, args, options } = await driverFor(user);
  const port = await freePort();
  const env = { ...user.env, TAURI_WEBVIEW_AUTOMATION: "true" };
  const running = spawn(server, [`--port=${port}`, ...args], { env, stdio: ["ignore", 2, 2] });
  try {
    const url = `http://127.0.0.1:${port}`;
    await eventually(async () => assert.ok((await fetch(`${url}/status`)).ok));
    const builder = new Builder().disableEnvironmentOverrides().usingServer(url);
    const session = builder.withCapabilities({ browserName: "wry", ...options }).build();
    const driver = await withinDeadline("Starting the window", session);
    await act(new Page(driver)).finally(() => driver.quit());
    await untilWindowIsGone(user);
  } finally {
    if (running.kill()) await once(running, "exit");
  }
}

const skip = process.platform === "darwin" && "macOS has no WebDriver for a webview";
const limits = { skip, timeout: 5 * DEADLINE_MS };

test("a shell is used in the window, and is as it was in the next", limits, async (context) => {
  const user = new User(context);
  const shell = await user.shellTask("Count");
  await inWindow(user, async (page) => {
    await page.click("Count");
    await page.shows("terminal", PROMPT);
    assert.equal(await page.focusedSession(), shell.id);
    await page.type(sum(40, 2), Key.ENTER);
    await page.shows("terminal", /^sum42$/);
  });

  await user.enter(shell.id, sum(40, 3));
  await inWindow(user, async (page) => {
    await page.click("Count");
    await page.shows("terminal", /^sum42$[^]*^sum43$/);
  });
  assert.deepEqual(await user.sessions(), [shell]);
});
