// Lives through the days of a plan, with one core and one window.
import assert from "node:assert/strict";

import { inSequence } from "../../bench/measure.ts";
import { Api } from "../harness/api.ts";
import type { App } from "../harness/app.ts";
import { BuiltinModel } from "../harness/builtin-model.ts";
import type { Scene } from "../harness/scene.ts";
import { eventually } from "../harness/waiting.ts";
import { Clock } from "../harness/clock.ts";
import { collectGarbage, passNight } from "./night.ts";
import type { Plan } from "./plan.ts";
import { plantInPage, plantInProcesses, type Plant } from "./plants.ts";
import type { Sample } from "./sample.ts";
import { castOf, sampleProcesses } from "./sampling/processes.ts";
import { sampleRepositories, sampleState } from "./sampling/state.ts";
import { AGENTS, Crew } from "./work/crew.ts";
import { lookAround, reviewATask } from "./work/user.ts";

interface Stage {
  scene: Scene;
  api: Api;
  app: App;
  crew: Crew;
  model: BuiltinModel;
  corePid: number;
  mostOfFiles: Map<string, number>;
}

function settings(plan: Plan, plants: Plant[]): string {
  const upkeep = [plan, ...plants].reduce((all, each) => ({ ...all, ...each.upkeep }), {});
  const lines = Object.entries(upkeep).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[upkeep]\n${lines.join("")}`;
}

/** A call of the window's that is under way counts too. */
const TIMER_READINGS = 3;

async function timersOf(api: Api): Promise<number> {
  const { gauges } = await api.call("health.get", {});
  const timers = gauges.find(({ resource }) => resource === "timers")?.value;
  return timers ?? assert.fail("the core does not count its timers");
}

async function sample(stage: Stage, day: number) {
  const { scene, api, app, crew, model, corePid, mostOfFiles } = stage;
  const { sandbox } = scene;
  const status = await eventually(async () => {
    const status = await api.call("core.status", {});
    assert.ok(status.sessions >= AGENTS, `only ${status.sessions} sessions are left`);
    return status;
  });
  assert.equal(status.core_pid, corePid, "the core has restarted");
  const processes = await sampleProcesses(await castOf(status, app.pid), sandbox, mostOfFiles);
  const state = await sampleState(sandbox, await crew.builtinConversation());
  const refs = await sampleRepositories(sandbox, crew.repositories);
  const timers = Math.min(...(await inSequence(TIMER_READINGS, () => timersOf(api))));
  return {
    day,
    done: { ...crew.done },
    values: { ...processes.values, "timers/core": timers, ...state.values, ...refs },
    aside: { ...processes.aside, ...state.aside, ...model.shrinkings },
  };
}

export async function* soak(scene: Scene, plan: Plan, plants: Plant[]): AsyncGenerator<Sample> {
  const { sandbox } = scene;
  const clock = new Clock(sandbox);
  sandbox.configure(settings(plan, plants));
  const model = await BuiltinModel.install(sandbox);
  await scene.berth.status();
  await plantInProcesses(sandbox, clock, plants);
  const api = new Api(sandbox);
  const { core_pid: corePid } = await eventually(() => api.call("core.status", {}));
  const crew = await Crew.hire(sandbox, api, model, plan.turns);
  const app = await scene.launch();
  const stage: Stage = { scene, api, app, crew, model, corePid, mostOfFiles: new Map() };

  for (let day = 1; day <= plan.days; day += 1) {
    await plantInPage(app, plants);
    await Promise.all([crew.work(day), lookAround(app, day)]);
    await reviewATask(app, day);
    await crew.checkUsage();
    await passNight(api, clock);
    await collectGarbage(app);
    yield await sample(stage, day);
  }
}
