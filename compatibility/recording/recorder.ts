import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import type { Method, Params, Reply } from "../../e2e/harness/api.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import type { ErrorKind } from "../../ui/src/api/generated.ts";
import { Comparison } from "../comparing/differences.ts";
import type { Json } from "../comparing/json.ts";
import type { Strictness } from "../comparing/leeway.ts";
import type { Stage } from "../playing/stage.ts";
import { type Action, type Step, subjectOf } from "../playing/steps.ts";

/** Nothing says that the core has finished all that a change has set off, so it is given this long. */
const CALM_MS = 400;

type Result<M extends Method> = { Ok: Reply<M> } | { Err: { kind: ErrorKind } };
interface Finished<T> {
  status: number;
  json: T;
  text?: string;
}

function succeeded<M extends Method>(method: M, result: Result<M>): Reply<M> {
  return "Ok" in result ? result.Ok : assert.fail(`${method}: ${JSON.stringify(result)}`);
}

/** Does each step, and writes it down with its answer. */
export class Recorder {
  readonly steps: Step[] = [];
  /** How strictly the answers to looks are held. */
  looks: Exclude<Strictness, "passing"> = "settled";
  #lastId = 0;

  constructor(readonly stage: Stage) {}

  async act<T = Json>(action: Action): Promise<T> {
    const answer = await this.stage.perform(action);
    this.steps.push({ action, answer, strictness: "passing" });
    return answer as T;
  }

  /** For an action that changes nothing: repeats it until its answer is ready, and stays so. */
  async look<T = Json>(action: Action, isReady: (answer: T) => unknown = () => true): Promise<T> {
    const answer = await eventually(async () => {
      const first = await this.stage.perform(action);
      assert.ok(isReady(first as T), `${subjectOf(action)} is not ready: ${JSON.stringify(first)}`);
      await pause(CALM_MS);
      const second = await this.stage.perform(action);
      new Comparison(this.looks).assertContains(subjectOf(action), first, second);
      return second;
    });
    this.steps.push({ action, answer, strictness: this.looks });
    return answer as T;
  }

  /** Starts the core, and opens a connection to it as the window does. */
  async connect(): Promise<void> {
    await this.berth(["env", "refresh"]);
    const env = this.stage.movedOut(this.stage.sandbox.env);
    const purpose = { type: "api", env, subscribe: true };
    await this.act({ do: "greet", frame: { version: 1, purpose } });
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
    return succeeded(method, await this.act<Result<M>>(this.#call(method, params)));
  }

  async ask<M extends Method>(
    method: M,
    params: Params<M>,
    isReady: (reply: Reply<M>) => unknown = () => true,
  ): Promise<Reply<M>> {
    const isAnswered = (result: Result<M>) => isReady(succeeded(method, result));
    return succeeded(method, await this.look(this.#call(method, params), isAnswered));
  }

  async refusal<M extends Method>(kind: ErrorKind, method: M, params: Params<M>): Promise<void> {
    const result = await this.act<Result<M>>(this.#call(method, params));
    assert.equal("Err" in result && result.Err.kind, kind, JSON.stringify(result));
  }

  async berth<T = { id: string }>(args: string[], { status = 0, input = "" } = {}): Promise<T> {
    const argv = ["berth", "--json", ...args];
    const finished = await this.act<Finished<T>>({ do: "run", argv, ...(input && { input }) });
    assert.equal(finished.status, status, `${argv.join(" ")}: ${JSON.stringify(finished)}`);
    return finished.json;
  }

  async berthShows<T>(args: string[], isReady: (json: T) => unknown = () => true): Promise<T> {
    const action: Action = { do: "run", argv: ["berth", "--json", ...args] };
    return (await this.look<Finished<T>>(action, (it) => it.status === 0 && isReady(it.json))).json;
  }

  async shell(script: string): Promise<void> {
    const finished = await this.act<Finished<never>>({ do: "run", argv: ["sh", "-ec", script] });
    assert.equal(finished.status, 0, `${script}: ${JSON.stringify(finished)}`);
  }

  async write(files: Record<string, string>): Promise<void> {
    await this.act({ do: "write", files });
  }

  async setClock(at: number): Promise<void> {
    await this.act({ do: "clock", at });
  }

  #call(method: Method, params: unknown): Action {
    return { do: "call", frame: { id: ++this.#lastId, method, params: params as Json } };
  }
}
