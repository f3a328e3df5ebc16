import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";

import { spawn } from "@lydell/node-pty";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import { Clock } from "../../e2e/harness/clock.ts";
import { kill } from "../../e2e/harness/processes.ts";
import { Sandbox } from "../../e2e/harness/sandbox.ts";
import { DEADLINE_MS, eventually, withinDeadline } from "../../e2e/harness/waiting.ts";
import { DUMMY_KEY } from "../../e2e/model/server.ts";
import { type Json, type JsonObject, rewritten } from "../comparing/json.ts";
import { Names } from "../comparing/names.ts";
import { Conversation } from "./conversation.ts";
import { KEY_VARIABLE, Model, MODEL_URL } from "./model.ts";
import { linesDrawnBy, linesOf, SIZE } from "./screen.ts";
import type { Action, Command } from "./steps.ts";
import { type Frame, Wire } from "./wire.ts";

/**
 * HOME in every recording. A stage's own is just as long, so one can take the other's place inside
 * a database or a transcript, and no offset moves.
 */
export const HOME = "/recorded/release";
export const STAGES = "/tmp/berth-";
/** Answers list the variables, so a stage has these whatever else a sandbox comes to have. */
const VARIABLES = /^(HOME|PATH|LANG|BERTH_HOME|BERTH_CLOCK|GIT_CONFIG_NOSYSTEM)$/;

/** A scratch home with today's binaries, in which a recording is made or played. */
export class Stage {
  readonly sandbox = new Sandbox(mkdtempSync(STAGES));
  readonly names = new Names();
  readonly #clock = new Clock(this.sandbox);
  readonly coreSocket = join(this.sandbox.berthHome, "run", "core.sock");
  readonly #model = new Model();
  #conversation?: Conversation;
  #started?: Promise<Json>;
  #terminal = { output: "", status: null as number | null };

  static async lend<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
    const stage = new Stage();
    const { env, bin, home } = stage.sandbox;
    for (const name of Object.keys(env)) if (!VARIABLES.test(name)) delete env[name];
    Object.assign(env, { TZ: "UTC", SHELL: join(bin, "bash"), [KEY_VARIABLE]: DUMMY_KEY });
    // With none set, removing a provider would look for its key in this machine's own keychain.
    env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${home}/no-bus`;
    try {
      return await work(stage);
    } finally {
      await stage.sandbox.dispose();
      await stage.#model.close();
    }
  }

  now(): number {
    return this.#clock.now();
  }

  sessionFolder(session: string): string {
    return join(this.sandbox.berthHome, "sessions", session);
  }

  movedIn<T>(recorded: T): T {
    return rewritten(recorded, (text) =>
      text.replaceAll(HOME, this.sandbox.home).replaceAll(MODEL_URL, this.#model.url),
    );
  }

  movedOut<T>(value: T): T {
    return rewritten(value, (text) =>
      text.replaceAll(this.sandbox.home, HOME).replaceAll(this.#model.url, MODEL_URL),
    );
  }

  async perform(action: Action): Promise<Json> {
    return this.movedOut((await this.#perform(this.movedIn(action))) ?? null);
  }

  async #perform(action: Action): Promise<Json | void> {
    switch (action.do) {
      case "clock":
        return this.#clock.advance(action.at - this.now());
      case "write":
        return this.#write(action.files);
      case "run":
        return this.#run(action);
      case "start":
        return void (this.#started = this.#run(action));
      case "finish":
        return this.#started;
      case "attach":
        return this.#attach(action.session);
      case "terminal":
        return { status: this.#terminal.status, lines: await linesDrawnBy(this.#terminal.output) };
      case "greet":
        this.#conversation = new Conversation(this.coreSocket);
        return this.#conversation.wire.ask(action.frame);
      case "call":
        return this.#conversation?.call(action.frame) ?? assert.fail("a call needs a greeting");
      case "events":
        return this.#conversation?.events;
      case "listen":
        return withinDeadline("Listening to the core", this.#listen(action.frame));
      case "serve":
        return this.#model.serve(action.replies);
      case "heard":
        return this.#model.heard(action.phrases);
      case "kill_core":
        return this.#killCore();
    }
  }

  #write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      this.sandbox.write(name, text, text.startsWith("#!") ? 0o755 : 0o644);
    }
  }

  /** What `berth` writes for people is no part of the promise, so only JSON is kept of it. */
  #run({ argv: [name = "", ...args], env, input }: Command): Promise<Json> {
    const program = name === "berth" ? binary("berth") : name;
    const { home, env: usual } = this.sandbox;
    const options = { cwd: home, env: { ...usual, ...env }, timeout: DEADLINE_MS };
    return new Promise((resolve) => {
      const child = execFile(program, args, options, (_, text, errors) => {
        const output: JsonObject = name === "berth" ? {} : { text };
        const complaint: JsonObject = errors && child.exitCode !== 0 ? { detail: errors } : {};
        resolve({ status: child.exitCode, ...(asJson(text) ?? output), ...complaint });
      });
      if (input) child.stdin?.write(input);
      child.stdin?.end();
    });
  }

  #attach(session: string): void {
    const options = { ...SIZE, cwd: this.sandbox.home, env: this.sandbox.env };
    const pty = spawn(binary("berth"), ["attach", session], options);
    pty.onData((output) => (this.#terminal.output += output));
    pty.onExit(({ exitCode }) => (this.#terminal.status = exitCode));
  }

  async #listen(hello: Json): Promise<Json> {
    const [wire, frames] = [Wire.to(this.coreSocket), new Array<Frame>()];
    wire.send({ message: hello });
    for await (const frame of wire) frames.push(frame);
    const messages = frames.flatMap((frame) => ("message" in frame ? [frame.message] : []));
    return { messages, lines: await linesOf(frames) };
  }

  async #killCore(): Promise<void> {
    const cli = new Cli(this.sandbox);
    // The supervisor may start another core before its own turn comes.
    await eventually(async () => {
      await kill(...cli.coreProcesses());
      assert.deepEqual(cli.coreProcesses(), []);
    });
  }
}

function asJson(text: string): { json: Json } | undefined {
  try {
    return { json: JSON.parse(text) as Json };
  } catch {
    return undefined;
  }
}
