// Agents outlive everything but their own host, with all that they printed.
import assert from "node:assert/strict";

import type { Session } from "../../../ui/src/api/generated.ts";
import { Refusal } from "../../harness/api.ts";
import { isRunning, untilGone } from "../../harness/processes.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Agent } from "../ledger.ts";
import type { Stage, Witnesses } from "../stage.ts";

const MOST_LOST_MS = 2000;

/** A host that is killed before its first save leaves nothing, which counts as all lost. */
function ifUnsaved(error: unknown): string {
  if (error instanceof Refusal && /before any of its output/.test(error.message)) return "";
  throw error;
}

/** How many of its numbered lines Berth has. None before the last may be missing or repeated. */
async function linesKept({ api }: Witnesses, session: string): Promise<number> {
  const text = await api.call("session.capture", { session, scrollback: true }).catch(ifUnsaved);
  // The echo of a prompt may share a line with one.
  const numbers = [...text.matchAll(/tick (\d+)/g)].map(([, number]) => Number(number));
  const gap = numbers.findIndex((number, index) => number !== index + 1);
  assert.equal(gap, -1, `${session} has tick ${numbers[gap]} after tick ${gap}`);
  return numbers.length;
}

export async function assertUntouched(stage: Witnesses, { session, pid, host, ticker }: Agent) {
  assert.deepEqual([pid, host, ticker].filter(isRunning), [pid, host, ticker], `${session} ended`);
  const printed = stage.ledger.ticks(session).length;
  await eventually(async () => {
    const known = await stage.api.call("session.get", { session });
    assert.deepEqual([known.status, known.pid, known.host_pid], ["running", pid, host], session);
    assert.ok((await linesKept(stage, session)) >= printed, `${session} lacks its last lines`);
  });
}

async function assertInterrupted(stage: Stage, { session }: Agent, killedAt: number) {
  await eventually(async () => {
    assert.equal((await stage.api.call("session.get", { session })).status, "interrupted", session);
  });
  const oldestLost = stage.ledger.ticks(session)[await linesKept(stage, session)] ?? killedAt;
  const lostMs = Math.max(killedAt - oldestLost, 0);
  stage.figures.time("scrollback lost with a host", lostMs);
  assert.ok(lostMs <= MOST_LOST_MS, `${session} lost ${lostMs} ms of scrollback`);
}

/** Its task was being closed, resumed or made, so it may have ended, but then wholly. */
async function isStillListed({ api }: Stage, agent: Agent): Promise<boolean> {
  return eventually(async () => {
    const live = await api.call("session.list", { scope: "live" });
    const isListed = live.some(({ id, status }) => id === agent.session && status === "running");
    const running = [agent.pid, agent.host, agent.ticker].filter(isRunning);
    assert.equal(running.length, isListed ? 3 : 0, `the processes of ${agent.session}`);
    return isListed;
  });
}

async function checkAgent(stage: Stage, agent: Agent): Promise<void> {
  const { user, lostHosts, ledger } = stage;
  const killedAt = lostHosts.get(agent.session);
  const mayEnd = user.requests.ended.has(agent.task) || !user.expected.has(agent.task);
  if (killedAt === undefined) {
    if (!mayEnd || (await isStillListed(stage, agent))) return assertUntouched(stage, agent);
  } else {
    await untilGone(agent.pid, agent.ticker);
    if (!mayEnd) await assertInterrupted(stage, agent, killedAt);
    user.requests.ended.add(agent.task);
  }
  ledger.agents.delete(agent.session);
}

export async function checkAgents(stage: Stage): Promise<void> {
  // A host loses its own session, and no other of that task.
  const agents = [...stage.ledger.read().agents.values()];
  const isLost = ({ session }: Agent) => Number(stage.lostHosts.has(session));
  for (const agent of agents.toSorted((a, b) => isLost(a) - isLost(b))) {
    await checkAgent(stage, agent);
  }
  stage.lostHosts.clear();
}

async function reopen({ api, figures }: Stage, { id: session, activity, status }: Session) {
  // An agent that ends before its first prompt has no conversation yet.
  if (!activity.conversation) return api.call("session.restart", { session });
  const resumed = await api.call("session.resume", { session });
  if (status === "interrupted") figures.count("interrupted sessions resumed");
  return resumed;
}

/** Gives each open task a running agent again, as its user would. None of this may be refused. */
export async function reviveAgents(stage: Stage): Promise<void> {
  const { api, user } = stage;
  const sessions = await api.call("session.list", { scope: "open" });
  for (const { id: task } of user.tasks.filter(({ state }) => state === "open")) {
    const own = sessions.filter((session) => session.task === task);
    if (own.some(({ status }) => status === "running")) continue;
    const last = own.toSorted((a, b) => a.created_at - b.created_at).at(-1);
    await (last ? reopen(stage, last) : api.call("session.start", { task, agent: "claude" }));
  }
}
