// Takes each screen through the looks that a window can have.
import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { Api } from "./api.ts";
import type { App } from "./app.ts";
import { assertAccessible } from "./axe.ts";
import { movePointer, onlyWindowOf } from "./desktop.ts";
import type { Scene } from "./scene.ts";
import { eventually } from "./waiting.ts";

const WIDE = [1240, 780] as const;
const NARROW = [640, 480] as const;

/** Sizes change in the frames after the window's has. */
const LAID_OUT = `const done = arguments[0];
  requestAnimationFrame(() => requestAnimationFrame(() => done(innerWidth)));`;

export class Audit {
  private constructor(
    readonly app: App,
    readonly api: Api,
  ) {}

  static async launch(scene: Scene): Promise<Audit> {
    const app = await scene.launch();
    // Under the real pointer, a resize would bring up tooltips.
    await movePointer(await onlyWindowOf([app.pid]), { x: WIDE[0] + 20, y: WIDE[1] + 20 });
    return new Audit(app, new Api(scene.sandbox));
  }

  /** Checks what is on show in light, in dark and in a narrow window, and leaves it as it was. */
  async screen(name: string): Promise<void> {
    await assertAccessible(this.app, `${name}, in light,`);
    await this.#setMode("dark");
    await assertAccessible(this.app, `${name}, in dark,`);
    await this.#setMode("light");
    await this.whileNarrow(() => assertAccessible(this.app, `${name}, in a narrow window,`));
  }

  /** Checks the open dialog once it shows `ready`, and closes it. */
  async dialog(name: string, ready: RegExp): Promise<void> {
    await this.app.page.shows("dialog", ready);
    await this.screen(name);
    await this.app.page.type(Key.ESCAPE);
    await this.app.page.lists("dialog", []);
  }

  /** Opens the menu of a button, checks it, and closes it. */
  async menu(button: string): Promise<void> {
    await this.app.page.click(button);
    await this.app.page.shows("menu", /./);
    await this.screen(`The menu "${button}"`);
    await this.app.page.type(Key.ESCAPE);
    await this.app.page.lists("menu", []);
  }

  async whileNarrow(act: () => Promise<void>): Promise<void> {
    await this.#resize(...NARROW);
    await act();
    await this.#resize(...WIDE);
  }

  async #resize(width: number, height: number): Promise<void> {
    await this.app.resize(width, height);
    await eventually(async () => {
      assert.equal(await this.app.driver.executeAsyncScript(LAID_OUT), width);
    });
  }

  async #setMode(mode: "light" | "dark"): Promise<void> {
    await this.api.call("settings.change", { key: ["appearance", "mode"], value: mode });
    await eventually(async () => assert.notEqual(await this.app.page.textShade("body"), mode));
  }
}
