// One agent does the task once, as a new user with a new copy of the repository.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

import { withDescendants } from "../../e2e/harness/processes.ts";
import { findProgram, Sandbox } from "../../e2e/harness/sandbox.ts";
import { withinDeadline } from "../../e2e/harness/waiting.ts";
import type { Reply } from "../../e2e/model/script.ts";
import { ModelServer } from "../../e2e/model/server.ts";
import { cpuWithChildrenMs, peakMB, sum } from "../usage.ts";
import type { Runner } from "./contenders.ts";
import { LAST_WORDS, makeRepository, PROMPT, STEPS } from "./task.ts";

export interface Attempt {
  bodies: Buffer[];
  startMs: number;
  cpuMs: number;
  memoryMB: number;
  /** Git's hash of the files that it left. */
  tree: string;
}

function repliesFor({ call }: Runner): Reply[] {
  return [...STEPS.map((step) => ({ tool: call(step) })), { text: LAST_WORDS }];
}

/** An agent whose tools failed would be lean too. */
function assertEachStepWorked({ name }: Runner, { refusals, conversations }: ModelServer): void {
  assert.deepEqual(refusals, []);
  assert.equal(conversations.length, STEPS.length + 1);
  for (const [index, { shows = "" }] of STEPS.entries()) {
    const result = conversations[index + 1]?.findLast((it) => it.result !== undefined)?.result;
    assert.ok(result?.includes(shows), `${name}'s step ${index + 1} lacks ${shows}:\n${result}`);
  }
}

async function measure(runner: Runner, { env }: Sandbox, server: ModelServer, cwd: string) {
  const measured = { bodies: new Array<Buffer>(), startMs: NaN, cpuMs: NaN, memoryMB: NaN };
  const [program, ...args] = runner.argv;
  const start = performance.now();
  const child = spawn(program, args, { cwd, env });
  server.onBody = (body) => {
    if (measured.bodies.push(body) === 1) measured.startMs = performance.now() - start;
    if (server.calls.length < STEPS.length) return;
    const tree = withDescendants(child.pid ?? NaN);
    measured.cpuMs = cpuWithChildrenMs(tree);
    measured.memoryMB = sum(tree.map(peakMB));
  };
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  const ending = Promise.all([once(child, "exit"), runner.drive(child, cwd)]);
  await withinDeadline(runner.name, ending);
  assert.equal(child.exitCode, 0, said);
  return measured;
}

export async function attempt(runner: Runner): Promise<Attempt> {
  const sandbox = new Sandbox();
  const server = await ModelServer.start([{ prompt: PROMPT, replies: repliesFor(runner) }]);
  try {
    sandbox.dropDesktop();
    sandbox.link("node", process.execPath);
    sandbox.link("sed", findProgram("sed"));
    const repository = await makeRepository(sandbox, "fast-uri");
    runner.install(sandbox, server, [repository]);
    const measured = await measure(runner, sandbox, server, repository);
    assertEachStepWorked(runner, server);
    await sandbox.git(repository, "add", "--all");
    return { ...measured, tree: await sandbox.git(repository, "write-tree") };
  } finally {
    await Promise.all([sandbox.dispose(), server.close()]);
  }
}
