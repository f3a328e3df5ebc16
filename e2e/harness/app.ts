import assert from "node:assert/strict";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";

import { Builder, type WebDriver } from "selenium-webdriver";

import { binary } from "./binaries.ts";
import * as desktop from "./desktop.ts";
import { Page } from "./page.ts";
import { kill, untilGone } from "./processes.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";
import { eventually, withinDeadline } from "./waiting.ts";

export const WINDOW_LOG = "window.log";

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function startDriver(sandbox: Sandbox): Promise<{ server: ChildProcess; url: string }> {
  const port = await freePort();
  const log = openSync(join(sandbox.home, WINDOW_LOG), "a");
  const server = spawn(findProgram("WebKitWebDriver"), [`--port=${port}`], {
    cwd: sandbox.home,
    env: { ...sandbox.env, TAURI_WEBVIEW_AUTOMATION: "true" },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const url = `http://127.0.0.1:${port}`;
  await eventually(async () => {
    assert.ok((await withinDeadline("Reaching the driver", fetch(`${url}/status`))).ok);
  });
  return { server, url };
}

/** One run of berth-desktop, under WebKitWebDriver. */
export class App {
  private constructor(
    readonly driver: WebDriver,
    private readonly server: ChildProcess,
    private readonly window: desktop.DesktopWindow,
  ) {}

  static async launch(sandbox: Sandbox, program = binary("berth-desktop")): Promise<App> {
    const { server, url } = await startDriver(sandbox);
    const session = new Builder()
      .disableEnvironmentOverrides()
      .usingServer(url)
      .withCapabilities({
        browserName: "wry",
        "webkitgtk:browserOptions": { binary: program, args: [] },
      })
      .build();
    const driver = await withinDeadline("Starting the window", session);
    const execute = driver.execute.bind(driver);
    driver.execute = (command) => withinDeadline(command.getName(), execute(command));
    const window = await eventually(() => desktop.onlyWindowOf(sandbox.processes()));
    return new App(driver, server, window);
  }

  get page(): Page {
    return new Page(this.driver);
  }

  get pid(): number {
    return this.window.pid;
  }

  async size(): Promise<[number, number]> {
    const { width, height } = await desktop.onlyWindowOf([this.pid]);
    return [width, height];
  }

  async resize(width: number, height: number): Promise<void> {
    await desktop.resize(this.window, width, height);
    await eventually(async () => assert.deepEqual(await this.size(), [width, height]));
  }

  screenshot(file: string): Promise<void> {
    return desktop.capture(this.window.id, file);
  }

  async quit(): Promise<void> {
    await desktop.close(this.window);
    await untilGone(this.pid);
    await this.#stopDriver();
  }

  async kill(): Promise<void> {
    await kill(this.pid);
    await this.#stopDriver();
  }

  async #stopDriver(): Promise<void> {
    if (this.server.kill("SIGKILL")) await once(this.server, "exit");
  }
}
