// The 25 agents in terminals, their director, the built-in agent, and their day.
// Every day is the same, so that the counts at its end should be.
import assert from "node:assert/strict";

import type { Api } from "../../harness/api.ts";
import { BUILTIN, countsOf, type BuiltinModel } from "../../harness/builtin-model.ts";
import { installAcpStandIn } from "../../harness/conversation.ts";
import type { Sandbox } from "../../harness/sandbox.ts";
import type { Totals } from "../sample.ts";
import { Agent, FILES, installAgent, makeProject, TOKENS_PER_TURN } from "./agent.ts";
import { Builder } from "./builder.ts";
import { Director } from "./director.ts";
import { COMMANDS, REPLACEMENTS } from "./endings.ts";
import { BEFORE_REMOVAL, ERRANDS, REMOVE } from "./errands.ts";

/** Each day, each project gets a task and loses its oldest. */
const PROJECTS = ["shop", "site", "billing", "mobile", "search", "docs"];
const TASK_DAYS = 3;
/** The other files are for the tasks that stay open. */
const PASSING_FILES = FILES - 2;

export const AGENTS = ERRANDS.length + PROJECTS.length * TASK_DAYS;
export const lastingName = (index: number) => `lasting-${index + 1}`;
export const passingName = (project: number, day: number) =>
  `${nth(PROJECTS, project)}-${String(day + TASK_DAYS).padStart(3, "0")}`;

interface Project {
  folder: string;
  /** Oldest first. */
  agents: Agent[];
}

function nth<T>(list: readonly T[], index: number): T {
  return list[index % list.length] ?? assert.fail("the list is empty");
}

export class Crew {
  readonly done: Totals = { sessions: 0, tasks: 0, turns: 0 };
  readonly #projects: Project[] = [];
  readonly #lasting: Agent[] = [];
  #director?: Director;
  #builder?: Builder;
  #kept?: string;
  #endings: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly api: Api,
    private readonly model: BuiltinModel,
    private readonly turnsPerDay: number,
  ) {}

  static async hire(
    sandbox: Sandbox,
    api: Api,
    model: BuiltinModel,
    turnsPerDay: number,
  ): Promise<Crew> {
    const crew = new Crew(sandbox, api, model, turnsPerDay);
    installAgent(sandbox);
    installAcpStandIn(sandbox);
    for (const name of PROJECTS) {
      crew.#projects.push({ folder: await makeProject(sandbox, name), agents: [] });
    }
    for (const index of ERRANDS.keys()) await crew.#openLasting(index);
    crew.#director = await Director.hire(api, nth(crew.#projects, 0).folder, crew.done);
    crew.#builder = new Builder(sandbox, api, model, crew.done);
    await crew.#builder.begin(nth(crew.#projects, 1).folder);
    for (let day = 1 - TASK_DAYS; day <= 0; day += 1) {
      await Promise.all(PROJECTS.map((_, project) => crew.#openPassing(project, day)));
    }
    return crew;
  }

  /** All at once. */
  async work(day: number): Promise<void> {
    await Promise.all([
      ...this.#lasting.map(async (agent, index) => {
        await this.#turns(agent);
        await nth(ERRANDS, index)(agent);
      }),
      this.#director?.work(this.turnsPerDay),
      this.#builder?.work(day),
      ...this.#projects.map((project, index) => this.#workOn(project, index, day)),
      ...COMMANDS.map(async (command) => {
        await this.#end(() => command(this.api, this.sandbox.home));
      }),
    ]);
  }

  /** Shows that every turn reached the core. */
  async checkUsage(): Promise<void> {
    const { totals, by_agent } = await this.api.call("usage.get", { filter: {} });
    const { served, turns } = this.model;
    assert.deepEqual(
      countsOf(by_agent[BUILTIN]),
      served,
      "the built-in agent's usage is not exact",
    );
    const ofStandIns = (this.done.turns - turns) * TOKENS_PER_TURN;
    assert.equal(totals.input - served.input, ofStandIns, "usage is not exact");
  }

  async #workOn({ agents }: Project, project: number, day: number): Promise<void> {
    const [oldest, ...others] = agents;
    assert.ok(oldest);
    await Promise.all([
      ...others.map(async (agent, age) => {
        await this.#turns(agent);
        agent.session = (await this.#end(() => nth(REPLACEMENTS, project + age)(agent))).id;
      }),
      this.#turns(oldest).then(async () => {
        await this.#openPassing(project, day);
        await this.#finish(oldest, project);
        agents.shift();
      }),
    ]);
  }

  /** One at a time, since a lost host halts every resume that is waiting. Each adds a session. */
  #end<T>(ending: () => Promise<T>): Promise<T> {
    this.done.sessions += 1;
    const ended = this.#endings.then(ending);
    this.#endings = ended;
    return ended;
  }

  /** Each project's tasks end in a way of their own. The last's are kept for a day. */
  async #finish(agent: Agent, project: number): Promise<void> {
    const prepare = BEFORE_REMOVAL[project];
    if (prepare) {
      await prepare(agent);
      await this.api.call("task.close", { task: agent.task, ...REMOVE });
      return;
    }
    await this.api.call("task.close", { task: agent.task, keep: true });
    const task = this.#kept;
    if (task) await this.api.call("task.close", { task, ...REMOVE, release: true });
    this.#kept = agent.task;
  }

  async #turns(agent: Agent): Promise<void> {
    for (let turn = 0; turn < this.turnsPerDay; turn += 1) await agent.turn();
  }

  /** Its scrollback starts full, or its host would rightly grow for weeks. */
  async #openLasting(index: number): Promise<void> {
    const part = PASSING_FILES + Math.floor(index / PROJECTS.length);
    const agent = await this.#open(nth(this.#projects, index), lastingName(index), part);
    await agent.turn("fill_scrollback");
    this.#lasting.push(agent);
  }

  async #openPassing(index: number, day: number): Promise<void> {
    const project = nth(this.#projects, index);
    const part = (day + TASK_DAYS) % PASSING_FILES;
    project.agents.push(await this.#open(project, passingName(index, day), part));
  }

  async #open({ folder }: Project, name: string, part: number): Promise<Agent> {
    const { task, session } = await this.api.call("task.create", { folder, name, agent: "claude" });
    this.done.tasks += 1;
    this.done.sessions += 1;
    assert.ok(session, `${name} is queued`);
    return new Agent(this.api, task.id, session.id, part, this.done);
  }

  builtinConversation(): Promise<string> {
    return this.#builder?.conversation() ?? assert.fail("the builder is not hired");
  }

  get repositories(): string[] {
    return this.#projects.map(({ folder }) => folder);
  }
}
