// A model for Berth's own agent in runs of many turns. It counts tokens by the size of a request,
// since the agent prunes and compacts by those counts.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import * as v from "valibot";

import type { Usage as Counted } from "../../ui/src/api/generated.ts";
import { total, type Entry, type Usage } from "../model/ledger.ts";
import type { ModelRequest, Reply } from "../model/script.ts";
import { DUMMY_KEY, LISTED_MODEL, ModelServer } from "../model/server.ts";
import type { Sandbox } from "./sandbox.ts";

export const BUILTIN = "berth";

const WINDOW = 12_000;
const BYTES_PER_TOKEN = 4;
const SUMMARY: Reply = { text: "Every turn so far has been taken, and nothing is left open." };

export interface Step extends Reply {
  /** How long its stream stops halfway. */
  stallMs?: number;
}

export interface PlannedTurn {
  prompt: string;
  /** Those that have not been asked for yet. */
  steps: Step[];
}

const Block = v.object({ id: v.optional(v.string()), tool_use_id: v.optional(v.string()) });
const Body = v.object({ messages: v.array(v.object({ content: v.array(Block) })) });

/** As the real service demands. */
function assertCallsHaveResults(body: unknown): void {
  const messages = [...v.parse(Body, body).messages, { content: [] }];
  let open: string[] = [];
  for (const { content } of messages) {
    const answered = content.flatMap(({ tool_use_id }) => tool_use_id ?? []);
    assert.deepEqual(answered, open, "the history's results do not match its calls");
    open = content.flatMap(({ id }) => id ?? []);
  }
}

function usageOf(bytes: number, reply: Reply): Usage {
  const prompt = Math.ceil(bytes / BYTES_PER_TOKEN);
  const [input, cacheWrite] = [Math.ceil(prompt / 50), Math.ceil(prompt / 10)];
  const output = Math.ceil(JSON.stringify(reply).length / BYTES_PER_TOKEN);
  return { input, cacheWrite, cacheRead: prompt - input - cacheWrite, output };
}

/** Berth's counts, in the ledger's terms. */
export function countsOf(counted: Counted | undefined): Usage {
  const { input = 0, cache_read = 0, cache_write = 0, output = 0 } = counted ?? {};
  return { input, cacheRead: cache_read, cacheWrite: cache_write, output };
}

export class BuiltinModel {
  readonly shrinkings = { Prunings: 0, Compactions: 0 };
  readonly #planned = new Map<string, PlannedTurn>();
  #server?: ModelServer;
  #bytesWithDigest = Infinity;

  /** Adds to the settings and the environment, so call it after `configure` and before any core. */
  static async install(sandbox: Sandbox): Promise<BuiltinModel> {
    const model = new BuiltinModel();
    model.#server = await ModelServer.start((call, body) => model.#answer(call, body));
    model.#server.unref();
    sandbox.env.SCRIPTED_KEY = DUMMY_KEY;
    const settings = `
[builtin]
mode = "auto"

[providers.scripted]
format = "anthropic"
url = "${model.#server.url}/v1"
key_variable = "SCRIPTED_KEY"
models = ["${LISTED_MODEL}"]
context_windows.${LISTED_MODEL} = ${WINDOW}
`;
    appendFileSync(join(sandbox.berthHome, "config.toml"), settings);
    return model;
  }

  get entries(): Entry[] {
    return this.#server?.ledger.entries ?? [];
  }

  get served(): Usage {
    return total(this.entries);
  }

  /** How many have been planned. */
  get turns(): number {
    return this.#planned.size;
  }

  /** Each step is given once, so a command that runs twice is the agent's doing. */
  plan(steps: Step[]): PlannedTurn {
    const turn = { prompt: `Take turn ${String(this.turns + 1).padStart(6, "0")}`, steps };
    this.#planned.set(turn.prompt, turn);
    return turn;
  }

  assertNothingRefused(): void {
    assert.deepEqual(this.#server?.refusals, [], "the model has refused requests");
  }

  #answer({ messages }: ModelRequest, body: unknown): Reply {
    // Thousands of calls would otherwise be kept.
    this.#server?.calls.splice(0);
    assertCallsHaveResults(body);
    const said = messages.filter(({ role }) => role === "user").map(({ text }) => text);
    const bytes = JSON.stringify(body).length;
    if (said.at(-1)?.includes("Write a summary")) {
      this.shrinkings.Compactions += 1;
      return { ...SUMMARY, usage: usageOf(bytes, SUMMARY) };
    }
    if (said.some((text) => text.includes("were removed here"))) this.#notePruned(bytes);
    const { stallMs, ...reply } = this.#nextStep(said);
    const stall = stallMs === undefined ? {} : { halfwayUntil: pause(stallMs) };
    return { ...reply, ...stall, usage: usageOf(bytes, reply) };
  }

  #notePruned(bytes: number): void {
    if (bytes < this.#bytesWithDigest) this.shrinkings.Prunings += 1;
    this.#bytesWithDigest = bytes;
  }

  #nextStep(said: string[]): Step {
    const turns = said.flatMap((text) => this.#planned.get(text) ?? []);
    assert.equal(new Set(turns).size, turns.length, "a prompt is in the history twice");
    const turn = turns.at(-1) ?? assert.fail(`no planned prompt is in: ${said.join("\n")}`);
    return turn.steps.shift() ?? assert.fail(`"${turn.prompt}" is asked for after its last step`);
  }
}
