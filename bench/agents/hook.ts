// What a hook adds to each of an agent's steps.
import assert from "node:assert/strict";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import { summarise, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { installStandIn, spanMs } from "./stand-in.ts";

const TARGET_MS = 10;
const TEXT = "Mend the failing test. ".repeat(35);
const LAST_WORDS = "Every hook has run.";

const EVENTS = {
  UserPromptSubmit: { prompt: TEXT },
  PostToolUse: { tool_name: "Bash", tool_response: { stdout: TEXT } },
  Stop: { last_assistant_message: LAST_WORDS, background_tasks: [] },
};

function standIn(rounds: number): string {
  return `#!/usr/bin/env bash
    timed() {
      local start=$EPOCHREALTIME
      "\${@:3}" < ~/$2.json > /dev/null || exit
      echo "$start $EPOCHREALTIME" >> ~/$1.times
      sleep 0.02
    }
    for round in {0..${rounds}}; do
      timed cat PostToolUse cat
      for event in UserPromptSubmit PostToolUse; do
        timed $event $event '${binary("berth")}' hook claude
      done
    done
    timed Stop Stop '${binary("berth")}' hook claude
    exec sleep 86400`;
}

function timesOf(sandbox: Sandbox, name: string): number[] {
  return sandbox.lines(`${name}.times`).slice(1).map(spanMs);
}

export async function hook(sandbox: Sandbox, plan: Plan): Promise<Result> {
  installStandIn(sandbox, standIn(plan.hooks), EVENTS);
  // With a limit, a prompt's hook has a budget to ask about.
  sandbox.configure("[budgets]\nday_usd = 100\n");

  const berth = new Cli(sandbox);
  const session = await berth.start("--agent", "claude");
  await eventually(() => assert.equal(sandbox.lines("Stop.times").length, 1));
  // A hook that reported nothing would be fast too.
  await eventually(async () =>
    assert.ok((await berth.run("why", session, "--json")).includes(LAST_WORDS)),
  );

  const floor = summarise("`cat`", timesOf(sandbox, "cat"));
  const hooks = ["PostToolUse", "UserPromptSubmit"].map((event) => ({
    what: `A \`${event}\` hook`,
    ours: summarise("Berth", timesOf(sandbox, event)),
  }));
  return {
    figures: hooks.map(({ what, ours }) => ({ what: `${what}, ms`, summaries: [floor, ours] })),
    goals: hooks.map(({ what, ours }) => ({
      what,
      value: ours.median,
      unit: "ms",
      target: TARGET_MS,
    })),
  };
}
