import assert from "node:assert/strict";
import { join } from "node:path";

import { findProgram } from "../e2e/harness/sandbox.ts";
import type { Scene } from "../e2e/harness/scene.ts";
import { eventually } from "../e2e/harness/waiting.ts";

export const ENTER = "\r";
export const ESCAPE = "\x1b";
export const DOWN = "\x1b[B";

export function control(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) & 0x1f);
}

/** Starts a program, uses it and quits it. */
export type Take = (recorder: Recorder, scene: Scene) => Promise<void>;

/** Runs one program in a Berth session, which answers its queries, and keeps all that it writes. */
export class Recorder {
  readonly #file: string;
  #session = "";

  constructor(
    private readonly scene: Scene,
    private readonly name: string,
  ) {
    this.#file = join(scene.sandbox.home, `.${name}.pty`);
  }

  /** An agent of this name keeps the rest of its profile, and so gets the variables it needs. */
  async start(folder: string, command: string, firstScreen: RegExp): Promise<void> {
    const { sandbox, berth } = this.scene;
    // The log that `script` itself writes has a header; its standard output has none.
    const recorded = `${findProgram("script")} --quiet --command '${command}' /dev/null`;
    sandbox.script("record", `${recorded} | tee '${this.#file}'`);
    sandbox.configure(`[agents.${this.name}]\ncommand = ["record"]\n`);
    const size = ["--cols", "120", "--rows", "40"];
    this.#session = await berth.start("--agent", this.name, "--cwd", folder, ...size);
    await this.shows(firstScreen);
  }

  shows(pattern: RegExp): Promise<void> {
    return this.scene.berth.shows(this.#session, pattern);
  }

  async hides(pattern: RegExp): Promise<void> {
    await eventually(async () => {
      assert.doesNotMatch(await this.scene.berth.run("capture", this.#session), pattern);
    });
  }

  /** Sends keys at once, and waits for their effect. */
  async press(keys: string, effect?: RegExp): Promise<void> {
    await this.scene.berth.send(this.#session, keys);
    if (effect) await this.shows(effect);
  }

  /** Sends a key at a time, so that the program redraws between them and suspects no paste. */
  async type(text: string, effect: RegExp): Promise<void> {
    for (const key of text) await this.press(key);
    await this.shows(effect);
  }

  /** Waits for the program to end, and returns the file that holds its output. */
  async finished(): Promise<string> {
    await this.scene.berth.run("wait", this.#session);
    return this.#file;
  }
}
