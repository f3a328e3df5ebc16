// A transcript is data: it holds every file and script that it needs, so that nothing in it follows
// the code of a later release.
import assert from "node:assert/strict";

import { eventually } from "../../e2e/harness/waiting.ts";
import { Comparison } from "../comparing/differences.ts";
import type { Json, JsonObject } from "../comparing/json.ts";
import type { Strictness } from "../comparing/leeway.ts";
import type { RecordedReply } from "./model.ts";
import type { Stage } from "./stage.ts";

export interface Command {
  argv: string[];
  env?: Record<string, string>;
  input?: string;
}

export type Action =
  /** Sets the clock of the core and its hosts. */
  | { do: "clock"; at: number }
  /** Writes under HOME. A file that begins with `#!` can be run. */
  | { do: "write"; files: Record<string, string> }
  | ({ do: "run" } & Command)
  /** Runs a command beside the steps that follow, up to `finish`. */
  | ({ do: "start" } & Command)
  | { do: "finish" }
  /** Runs `berth attach` in a terminal, which `terminal` then looks at. */
  | { do: "attach"; session: string }
  | { do: "terminal" }
  /** Opens the connection on which the calls are made. */
  | { do: "greet"; frame: JsonObject }
  | { do: "call"; frame: { id: number; method: string; params: Json } }
  | { do: "events" }
  /** Greets the core on a connection of its own, and reads until the core hangs up. */
  | { do: "listen"; frame: JsonObject }
  /** Has the model of Berth's own agent give these replies. */
  | { do: "serve"; replies: RecordedReply[] }
  /** Answers with those that were in the model's last request. */
  | { do: "heard"; phrases: string[] }
  | { do: "kill_core" };

export interface Step {
  action: Action;
  answer: Json;
  strictness: Strictness;
}

/** The method or the command, with which the places in its answer begin. */
export function subjectOf(action: Action): string {
  if (action.do === "call") return action.frame.method;
  if (action.do !== "run") return action.do;
  const [program = "", , command = ""] = action.argv;
  return program === "berth" ? `berth ${command}` : program;
}

async function playStep(stage: Stage, { action, answer, strictness }: Step): Promise<void> {
  const comparison = new Comparison(strictness, stage.names);
  const attempt = async () => {
    const today = await stage.perform(stage.names.translate(action));
    comparison.assertContains(subjectOf(action), answer, today);
  };
  // Such a step only looks, and the recording waited for what it saw.
  await (strictness === "settled" ? eventually(attempt) : attempt());
}

export async function play(stage: Stage, steps: Step[], first = 0): Promise<void> {
  for (const [index, step] of [...steps.entries()].slice(first)) {
    await playStep(stage, step).catch((error: unknown) => {
      const cause = error instanceof Error ? error.message : String(error);
      assert.fail(`Line ${index + 1}, ${JSON.stringify(step.action).slice(0, 300)}:\n${cause}`);
    });
  }
}
