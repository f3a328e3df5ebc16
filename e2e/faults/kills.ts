// SIGKILL for the window, the core and a host.
import assert from "node:assert/strict";

import { Refusal } from "../harness/api.ts";
import { onlyWindowOf } from "../harness/desktop.ts";
import { commandLine, isRunning, kill, withDescendants } from "../harness/processes.ts";
import { eventually } from "../harness/waiting.ts";
import { VICTIMS } from "./builder.ts";
import type { Aftermath, Fault, Moment } from "./fault.ts";
import type { Stage } from "./stage.ts";
import { assertTold, assertWindowFollows } from "./telling.ts";

/** The supervisor goes first, or it would start another core. */
export async function killCore(stage: Stage, withSupervisor: boolean): Promise<void> {
  const { core_pid, supervisor_pid } = await stage.api.call("core.status", {});
  assert.ok(supervisor_pid, "the core has no supervisor");
  await kill(...(withSupervisor ? [supervisor_pid] : []), core_pid);
}

/** Any that lives, even one whose task is half made or half closed. Returns its session. */
async function killHost({ stage, random }: Moment): Promise<string> {
  const living = [...stage.ledger.read().agents.values()].filter(({ host }) => isRunning(host));
  const { session, host } = random.pick(living);
  stage.lostHosts.set(session, Date.now());
  await kill(host);
  return session;
}

/** A session that the user was ending anyway, or never got, is no news. */
async function assertToldOfHost(moment: Moment, session: string): Promise<void> {
  const { user, ledger } = moment.stage;
  const task = ledger.agents.get(session)?.task ?? "";
  if (user.requests.ended.has(task) || !user.expected.has(task)) return;
  await assertTold(moment, "host_lost", session);
}

/** The window is then the caller that dies. No answer is waited for, so none is relied on. */
function callThroughWindow({ stage }: Moment): void {
  const { driver } = stage.app;
  const script = 'void window.__TAURI_INTERNALS__.invoke("call", arguments[0]).catch(() => {})';
  const [message, remedy] = ["the window was killed", "Open it again."];
  stage.user.caller = {
    call: async (method, params) => {
      await driver.executeScript(script, { method, params }).catch(() => "it is dead already");
      throw new Refusal(method, { kind: "disconnected", message, remedy });
    },
  };
}

export const WINDOW: Fault = {
  name: "kill the window",
  excuses: ["disconnected"],
  prepare: callThroughWindow,
  async strike({ stage }) {
    await stage.app.kill();
    stage.user.caller = stage.api;
    return () => stage.openWindow();
  },
};

/** The driver's session ends with the web process, but only a living page sets the title. */
async function assertPageIsBack({ api, app, user }: Stage): Promise<void> {
  const { id: task, name } = user.firstTask;
  await api.call("task.rename", { task, name: "renamed" });
  await eventually(async () => assert.match((await onlyWindowOf([app.pid])).title, /renamed/));
  await api.call("task.rename", { task, name });
}

export const WEB_PROCESS: Fault = {
  name: "kill the window's web process",
  excuses: [],
  prepare: ({ stage }) => assertWindowFollows(stage),
  async strike({ stage }) {
    const isPage = (pid: number) => commandLine(pid)[0]?.endsWith("WebKitWebProcess");
    await kill(withDescendants(stage.app.pid).find(isPage) ?? assert.fail("there is no page"));
    return async () => {
      await assertPageIsBack(stage);
      await stage.app.kill();
      await stage.openWindow();
    };
  },
};

function coreKill(name: string, withSupervisor: boolean): Fault {
  const strike = async (moment: Moment): Promise<Aftermath> => {
    await killCore(moment.stage, withSupervisor);
    return async () => {
      // An open window, or the supervisor, must be enough to bring it back.
      if (withSupervisor && !moment.isWatched) await moment.stage.startCore();
      await assertTold(moment, "core_restarted");
    };
  };
  return { name, excuses: ["disconnected"], strike };
}

export const CORE = coreKill("kill the core", false);
export const CORE_AND_SUPERVISOR = coreKill("kill the core and its supervisor", true);

export const HOST: Fault = {
  name: "kill a host",
  excuses: ["disconnected", "ended", "launch"],
  async strike(moment) {
    const session = await killHost(moment);
    return () => assertToldOfHost(moment, session);
  },
};

export const TALKER: Fault = {
  name: "kill a host, a bridge or an agent in Agent view",
  excuses: ["ended"],
  async strike({ stage, random }) {
    await stage.talker.lose(random);
    return () => stage.talker.check();
  },
};

export const BUILDER = VICTIMS.map((victim): Fault => ({
  name: `kill the ${victim} of a built-in session`,
  excuses: ["ended"],
  async strike({ stage, random }) {
    await stage.builder.lose(victim, random);
    return () => stage.builder.check();
  },
}));

export const EVERYTHING: Fault = {
  name: "kill window, core, supervisor and a host",
  excuses: HOST.excuses,
  async strike(moment) {
    const { stage } = moment;
    await Promise.all([stage.app.kill(), killCore(stage, true)]);
    const session = await killHost(moment);
    return async () => {
      await stage.openWindow();
      await assertTold({ ...moment, isWatched: false }, "core_restarted");
      await assertToldOfHost({ ...moment, isWatched: false }, session);
    };
  },
};
