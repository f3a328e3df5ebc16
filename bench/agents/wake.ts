// From the end of a child's turn until its parent's wait has returned.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { Cli } from "../../e2e/harness/cli.ts";
import { ACP_STAND_IN, installAcpStandIn } from "../../e2e/harness/conversation.ts";
import { findProgram, type Sandbox } from "../../e2e/harness/sandbox.ts";
import { compare, pauseBetween, type Result, timed } from "../measure.ts";
import type { Plan } from "../plan.ts";

const TARGET_MS = 100;
/** Time for the child to reach the gate, and for the wait to block. */
const REST_MS = [1500, 2000] as const;

export async function wake(sandbox: Sandbox, plan: Plan): Promise<Result> {
  installAcpStandIn(sandbox);
  const [berth, gate] = [new Cli(sandbox), join(sandbox.home, "gate")];
  await sandbox.run(findProgram("mkfifo"), [gate]);
  const repository = await sandbox.repository("project");
  const { session } = await berth.newTask(repository, "lead", ["--agent", ACP_STAND_IN]);
  await berth.run("child", "new", "--parent", session, "--name", "child", "1");

  const untilEnded = async (waiting: Promise<unknown>) => {
    await pauseBetween(REST_MS);
    return timed(() => Promise.all([writeFile(gate, "\n"), waiting]));
  };
  const waitForChild = async (round: number) => {
    await berth.run("child", "prompt", "child", `gate('gate'); says('Done ${round}.')`);
    const waiting = berth.run("child", "wait", "--json", "--parent", session);
    const ms = await untilEnded(waiting);
    // A wait that told of the turn before would be fast too.
    assert.ok((await waiting).includes(`Done ${round}.`));
    return ms;
  };
  const [floor, ours] = await compare(plan.wakes, [
    { name: "`cat`", sample: () => untilEnded(sandbox.run(findProgram("cat"), [gate])) },
    { name: "Berth", sample: waitForChild },
  ]);
  const what = "A parent wakes at its child's end";
  return {
    figures: [{ what: `${what}, ms`, summaries: [floor, ours] }],
    goals: [{ what, value: ours.median, unit: "ms", target: TARGET_MS }],
  };
}
