// Memory and the core's start-up, at the usual number of sessions and at ten times that.
import assert from "node:assert/strict";

import { Api } from "../../e2e/harness/api.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import { Sandbox } from "../../e2e/harness/sandbox.ts";
import { installStandIn } from "../../e2e/harness/stand-in.ts";
import { logOfLines } from "../build-log.ts";
import { killCore } from "../launch.ts";
import { compare, summarise, timed, type Goal, type Result, type Summary } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { pssMiB, untilCalm } from "../usage.ts";

const TIMES = 10;
const LINES = 1000;
const SESSIONS_PER_TASK = 5;
/** With a cost that grew as the square, each would cost about ten times as much. */
const LINEAR = 1.5;

/** Agents that have each had a turn. */
async function populate(sandbox: Sandbox, count: number): Promise<void> {
  installStandIn(sandbox);
  sandbox.write("turn.log", logOfLines(LINES));
  const folder = await sandbox.repository("project");
  await new Cli(sandbox).status();
  const api = new Api(sandbox);
  let task = "";
  for (let index = 0; index < count; index += 1) {
    const { session } =
      index % SESSIONS_PER_TASK === 0
        ? await api.call("task.create", { folder, name: `task-${index}`, agent: "claude" })
        : { session: await api.call("session.start", { task, agent: "claude" }) };
    assert.ok(session?.task, "the task is queued");
    task = session.task;
    const text = "cat ~/turn.log; spend 1 100";
    const { id } = await api.call("prompt.queue", { session: session.id, text });
    await api.call("prompt.wait", { prompt: id });
  }
  await api.close();
}

async function memoryOf(sandbox: Sandbox, name: string) {
  const { core_pid, supervisor_pid, pids } = await new Cli(sandbox).status();
  await untilCalm(pids);
  const core = [core_pid, supervisor_pid];
  const hosts = pids.filter((pid) => !core.includes(pid));
  return { core: summarise(name, [pssMiB(core)]), hosts: summarise(name, [pssMiB(hosts)]) };
}

/** Until a new core lists every session, and has been answered by the last one's host. */
async function restart(sandbox: Sandbox, count: number): Promise<number> {
  const berth = new Cli(sandbox);
  await killCore(berth);
  const ms = await timed(async () => {
    const sessions = await berth.sessions();
    assert.equal(sessions.length, count);
    await berth.run("capture", sessions.at(-1)?.id ?? "");
  });
  await untilCalm(berth.coreProcesses());
  return ms;
}

/** What each session beyond the usual number adds, against what each of those added. */
function marginalCost(what: string, summaries: Summary[], usual: number): Goal {
  const [one = NaN, some = NaN, many = NaN] = summaries.map(({ median }) => median);
  const value = (many - some) / (usual * (TIMES - 1)) / ((some - one) / (usual - 1));
  return { what: `${what}, for each further session`, value, unit: `x each of the first ${usual}` };
}

function growth(what: string, [, some, many]: Summary[]): Goal {
  const value = (many?.median ?? NaN) / (some?.median ?? NaN);
  return { what: `${what}, ${many?.name}`, value, unit: `x ${some?.name}`, target: TIMES };
}

export async function manySessions(first: Sandbox, plan: Plan): Promise<Result> {
  const homes = [1, plan.sessions, plan.sessions * TIMES].map((count, index) => ({
    count,
    name: count === 1 ? "1 session" : `${count} sessions`,
    sandbox: index === 0 ? first : new Sandbox(),
  }));
  try {
    const memory = [];
    for (const { sandbox, count, name } of homes) {
      await populate(sandbox, count);
      memory.push(await memoryOf(sandbox, name));
    }
    const starts = await compare(
      plan.launches,
      homes.map(({ sandbox, count, name }) => ({ name, sample: () => restart(sandbox, count) })),
    );
    const [core, hosts] = [memory.map(({ core }) => core), memory.map(({ hosts }) => hosts)];
    return {
      figures: [
        { what: "PSS of the core, MiB", summaries: core },
        { what: "PSS of the hosts, MiB", summaries: hosts },
        { what: "The core's start-up, ms", summaries: starts },
      ],
      goals: [
        growth("PSS of the core", core),
        { ...marginalCost("PSS of the core", core, plan.sessions), target: LINEAR },
        growth("PSS of the hosts", hosts),
        { ...marginalCost("PSS of the hosts", hosts, plan.sessions), target: LINEAR },
        growth("Start-up", starts),
        // The first sessions add less than a start-up varies by.
        { ...marginalCost("Start-up", starts, plan.sessions), aim: LINEAR },
      ],
    };
  } finally {
    for (const { sandbox } of homes.slice(1)) await sandbox.dispose();
  }
}
