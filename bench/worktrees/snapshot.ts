// A turn's snapshot of a large worktree, and how long it holds an agent's prompt back.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

import * as v from "valibot";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli, type NewTask } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import { writeIn } from "../../e2e/harness/work.ts";
import { installStandIn, spanMs } from "../agents/stand-in.ts";
import { inSequence, ratio, summarise, takeTurns, timed, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";

const TARGET_OF_STATUS = 2;
const TARGET_WAIT_MS = 1000;
const EDITED = 20;

const Turn = v.object({ changes: v.object({ files: v.number() }) });

const EVENTS = { UserPromptSubmit: { prompt: "Go on" }, Stop: { background_tasks: [] } };

/** Each line of input is a turn. */
const STAND_IN = `#!/usr/bin/env bash
  while read -r _; do
    start=$EPOCHREALTIME
    '${binary("berth")}' hook claude < ~/UserPromptSubmit.json > /dev/null
    end=$EPOCHREALTIME
    '${binary("berth")}' hook claude < ~/Stop.json > /dev/null
    echo "$start $end" >> ~/waits
  done`;

function pathOf(file: number): string {
  return `src/part${Math.floor(file / 2000)}/module${Math.floor(file / 20)}/file${file}.ts`;
}

function sources(files: number[], version: string): Record<string, string> {
  const text = (file: number) => `export const value${file} = "${version}";\n`.repeat(20);
  return Object.fromEntries(files.map((file) => [pathOf(file), text(file)]));
}

async function waitAtPrompt(sandbox: Sandbox, berth: Cli, task: NewTask): Promise<number> {
  const earlier = sandbox.lines("waits").length;
  await berth.send(task.session, "\r");
  const span = await eventually(() => sandbox.lines("waits")[earlier] ?? assert.fail("no turn"));
  // Its last snapshot must not be at work during the next round.
  await berth.run("wait", task.session, "--idle");
  await berth.run("turn", "ls", task.id);
  return spanMs(span);
}

export async function snapshot(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const files = Array.from({ length: plan.snapshotFiles }, (_, file) => file);
  const repository = await sandbox.repository("project", sources(files, "first"));
  installStandIn(sandbox, STAND_IN, EVENTS);
  const berth = new Cli(sandbox);
  const task = await berth.newTask(repository, "large", ["--agent", "claude"]);
  const edited = files.filter((file) => file % (files.length / EDITED) === 0);
  const edit = () => writeIn(task.worktree, sources(edited, randomUUID()));

  const status = () => sandbox.git(task.worktree, "status", "--porcelain");
  const mark = async () => {
    const { changes } = await berth.json(Turn, "turn", "mark", task.id, "--json");
    assert.equal(changes.files, EDITED);
  };
  const afterEdits = (work: () => Promise<unknown>) => () => (edit(), timed(work));
  const [statuses, marks] = await takeTurns(plan.snapshots, [
    { name: "status", sample: afterEdits(status) },
    { name: "mark", sample: afterEdits(mark) },
  ]);
  const waits = await inSequence(
    plan.snapshots,
    () => (edit(), waitAtPrompt(sandbox, berth, task)),
  );

  const [git, ours] = [summarise("`git status`", statuses), summarise("Berth", marks)];
  const what = `A snapshot of ${files.length.toLocaleString("en")} files`;
  const wait = "An agent's wait for it";
  return {
    figures: [
      { what: `${what}, ms`, summaries: [git, ours] },
      { what: `${wait}, ms`, summaries: [summarise("Berth", waits)] },
    ],
    goals: [
      { what, ...ratio(ours, git), target: TARGET_OF_STATUS },
      { what: `${wait}, longest`, value: Math.max(...waits), unit: "ms", target: TARGET_WAIT_MS },
    ],
  };
}
