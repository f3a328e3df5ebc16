import assert from "node:assert/strict";

import type { Activity, CreateTask, Prompt } from "../../../ui/src/api/generated.ts";
import type { Recorder } from "../recorder.ts";
import { SHOP } from "../scenery.ts";

export function present<T>(value: T | null | undefined): T {
  return value ?? assert.fail("the recording needs a value that the answer lacks");
}

/** A task with the stand-in agent, which runs each prompt as shell code. */
export class Worker {
  constructor(
    private readonly recorder: Recorder,
    readonly task: string,
    readonly session: string,
  ) {}

  static async hire(
    recorder: Recorder,
    name: string,
    choices: Partial<CreateTask> = {},
  ): Promise<Worker> {
    const request = { folder: SHOP, name, agent: "claude", size: { cols: 100, rows: 30 } };
    const { task, session } = await recorder.call("task.create", { ...request, ...choices });
    const worker = new Worker(recorder, task.id, present(session).id);
    await worker.until(({ state }) => state === "idle");
    return worker;
  }

  async until(isReady: (activity: Activity) => unknown): Promise<Activity> {
    const { session } = this;
    return (await this.recorder.ask("session.get", { session }, (it) => isReady(it.activity)))
      .activity;
  }

  queue(text: string): Promise<Prompt> {
    return this.recorder.call("prompt.queue", { session: this.session, text });
  }

  async turn(text: string): Promise<void> {
    await this.finishes(await this.queue(text));
  }

  /** The turn's last snapshot is taken after its prompt has ended. */
  async finishes({ id }: Prompt): Promise<void> {
    await this.recorder.call("prompt.wait", { prompt: id });
    await this.recorder.ask("prompt.wait", { prompt: id });
    await this.recorder.ask("turn.list", { task: this.task }, (turns) =>
      turns.every(({ changes }) => changes),
    );
  }

  /** Begins a turn that lasts until it is interrupted. */
  async hold(): Promise<Prompt> {
    const prompt = await this.queue("echo Holding; until_escape");
    const screen = { session: this.session, scrollback: false };
    await this.recorder.ask("session.capture", screen, (text) => /^Holding\s*$(?![^])/m.test(text));
    await this.until(({ state }) => state === "working");
    return prompt;
  }
}
