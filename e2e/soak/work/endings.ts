// Every way in which a session ends, but with its task.
import assert from "node:assert/strict";

import type { Session } from "../../../ui/src/api/generated.ts";
import type { Api } from "../../harness/api.ts";
import { sendKill } from "../../harness/processes.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Agent } from "./agent.ts";

async function kill(api: Api, session: Session, victim: "pid" | "host_pid"): Promise<void> {
  sendKill(session[victim] ?? assert.fail(`${session.name} has no ${victim}`));
  await api.call("session.wait", { session: session.id });
  if (victim === "pid") return;
  await eventually(async () => {
    const incidents = await api.call("incident.list", {});
    assert.ok(
      incidents.some((incident) => incident.session === session.id),
      "nobody was told",
    );
  });
}

const resume = ({ api, session }: Agent) => api.call("session.resume", { session });
const restart = ({ api, session }: Agent) => api.call("session.restart", { session });

/** Each ends an agent, and answers with the session that takes its place. */
export const REPLACEMENTS: ((agent: Agent) => Promise<Session>)[] = [
  resume,
  restart,
  async function stopInATurn(agent) {
    const { api, task, session } = agent;
    await agent.hold();
    const next = await api.call("session.start", { task, agent: "claude" });
    await api.call("session.stop", { session });
    return next;
  },
  async function exit(agent) {
    await agent.queue("exit");
    await agent.api.call("session.wait", { session: agent.session });
    return resume(agent);
  },
  async function crash(agent) {
    await kill(agent.api, await agent.get(), "pid");
    return restart(agent);
  },
  async function loseHostInATurn(agent) {
    await agent.hold();
    await kill(agent.api, await agent.get(), "host_pid");
    return resume(agent);
  },
];

const WITH_CHILDREN = "sleep 9999 & (sleep 9999 &); echo ready; wait";

async function startReady(api: Api, cwd: string): Promise<Session> {
  const session = await api.call("session.start", { cwd, argv: ["sh", "-c", WITH_CHILDREN] });
  await eventually(async () => {
    const screen = await api.call("session.capture", { session: session.id, scrollback: false });
    assert.match(screen, /ready/);
  });
  return session;
}

function runToItsEnd(script: string, timeout_ms?: number) {
  return async (api: Api, cwd: string) => {
    const { id } = await api.call("session.start", { cwd, argv: ["sh", "-c", script], timeout_ms });
    await api.call("session.wait", { session: id });
  };
}

/** Each runs one session that has no task. Nobody closes those that end by themselves. */
export const COMMANDS: ((api: Api, cwd: string) => Promise<unknown>)[] = [
  runToItsEnd("cat turn.log"),
  runToItsEnd("cat turn.log; exit 3"),
  runToItsEnd("sleep 9999", 100),
  async (api, cwd) => api.call("session.stop", { session: (await startReady(api, cwd)).id }),
  async (api, cwd) => kill(api, await startReady(api, cwd), "host_pid"),
];
