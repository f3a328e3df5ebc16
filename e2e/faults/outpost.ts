// Another machine, whose agent must outlive every fault, and whose user is at work as its link fails.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import * as v from "valibot";

import type { Random } from "../../conformance/programs.ts";
import { Api } from "../harness/api.ts";
import type { NewTask } from "../harness/cli.ts";
import { complaintOf } from "../harness/ssh-commands.ts";
import { Remote } from "../harness/ssh.ts";
import { eventually } from "../harness/waiting.ts";
import { assertUntouched } from "./checks/agents.ts";
import { checkTurns } from "./checks/prompts.ts";
import { checkUsage } from "./checks/usage.ts";
import { assertHasCommits, assertHasEdits } from "./checks/work.ts";
import { Ledger } from "./ledger.ts";
import type { Stage } from "./stage.ts";
import { assertTerminalFollows } from "./telling.ts";
import { composeWork, type Work } from "./user.ts";

const OUTPOST = "outpost";
const PROJECT = "wiki";
const CLAUDE = ["--agent", "claude"];
/** So that a command lasts long enough to be struck. */
const ROUND_TRIP_MS = 40;
const LONGEST_GAP_MS = 400;

const Tokens = v.object({ input: v.number() });
const Report = v.object({
  by_agent: v.object({ claude: Tokens }),
  machines: v.tuple([v.object({ usage: Tokens, is_current: v.boolean() })]),
});

/** A command with a prompt, and whether Berth said that it was done. */
interface Errand extends Work {
  makesTask: boolean;
  isDone: Promise<boolean>;
}

async function isDoneOrUnreachable(command: () => Promise<unknown>): Promise<boolean> {
  try {
    await command();
    return true;
  } catch (error) {
    assert.match(complaintOf(error), /unreachable/);
    return false;
  }
}

export class Outpost {
  /** Of the task that stays open there. */
  readonly name = OUTPOST;
  /** Straight to the core there, so that the checks do not rest on the link. */
  readonly api: Api;
  readonly ledger: Ledger;
  #anchor?: NewTask;
  #errands: Errand[] = [];
  #serial = 0;

  private constructor(
    private readonly stage: Stage,
    readonly remote: Remote,
  ) {
    const folder = join(stage.ledger.folder, OUTPOST);
    mkdirSync(folder);
    this.api = new Api(remote.sandbox);
    this.ledger = new Ledger(remote.sandbox, folder);
  }

  static async start(stage: Stage): Promise<Outpost> {
    return new Outpost(stage, await Remote.start(stage.sandbox));
  }

  get anchor(): NewTask {
    return this.#anchor ?? assert.fail("the outpost has not begun");
  }

  async begin(random: Random): Promise<void> {
    const { remote } = this;
    remote.sandbox.configure("limits = { free_memory_mb = 0, free_disk_mb = 0 }");
    await remote.sandbox.repository(PROJECT);
    await remote.add();
    remote.network.delay(ROUND_TRIP_MS);
    this.#anchor = await remote.berth.newTask(PROJECT, OUTPOST, CLAUDE);
    this.#send(false, random);
  }

  /** Starts two prompts and a new task, which `check` waits for. Returns their texts. */
  work(random: Random): string[] {
    return [false, false, true].map((makesTask) => this.#send(makesTask, random).text);
  }

  async check(): Promise<void> {
    const { api, ledger, anchor } = this;
    const errands = this.#errands.splice(0);
    for (const errand of errands) await errand.isDone;
    await this.remote.until("connected");
    await this.#untilQuiet();
    for (const errand of errands) await this.#checkErrand(errand);
    const repeated = [...ledger.runs].filter(([, runs]) => runs > 1);
    assert.deepEqual(repeated, [], "these prompts ran more than once there");

    const tasks = await api.call("task.list", {});
    const agents = [...ledger.agents.values()];
    const ids = tasks.map(({ id }) => id).toSorted();
    assert.deepEqual(agents.map(({ task }) => task).toSorted(), ids, "one agent for each task");
    for (const agent of agents) await assertUntouched(this, agent);
    for (const task of tasks) assertHasEdits(this, task);
    await assertHasCommits({ sandbox: this.remote.sandbox, ledger }, anchor.worktree, tasks);
    await checkTurns(this, ids);
    await checkUsage(this, ids);
    await this.#checkTotals();
    assert.deepEqual(await api.call("incident.list", {}), [], "the other machine has noticed");
    await this.#closeAllButAnchor();
  }

  assertShown(): Promise<void> {
    const printed = this.ledger.ticks(this.anchor.session).length;
    return assertTerminalFollows(this.stage.app.page, OUTPOST, printed);
  }

  async dispose(): Promise<void> {
    await this.api.close();
    await this.remote.dispose();
    this.ledger.close();
  }

  #send(makesTask: boolean, random: Random): Errand {
    const { berth } = this.remote;
    const work = composeWork(++this.#serial, random);
    const command = () =>
      makesTask
        ? berth.newTask(PROJECT, `errand-${work.number}`, [...CLAUDE, "--prompt", work.text])
        : berth.run("prompt", this.anchor.session, work.text, "--wait");
    const isDone = pause(random.between(0, LONGEST_GAP_MS)).then(() =>
      isDoneOrUnreachable(command),
    );
    // `check` reports it.
    isDone.catch(() => {});
    const errand = { ...work, makesTask, isDone };
    this.#errands.push(errand);
    return errand;
  }

  #untilQuiet(): Promise<void> {
    return eventually(async () => {
      for (const { id, activity } of await this.api.call("session.list", { scope: "live" })) {
        const isQuiet = activity.state === "done" && activity.queued === 0;
        assert.ok(isQuiet && this.ledger.read().agents.has(id), JSON.stringify({ id, activity }));
      }
    });
  }

  /** The link is soon back, so no command may be left in doubt: a refused one did nothing. */
  async #checkErrand({ number, makesTask, isDone }: Errand): Promise<void> {
    const times = Number(await isDone);
    assert.equal(this.ledger.read().runs.get(number) ?? 0, times, `runs of prompt ${number} there`);
    const tasks = await this.api.call("task.list", { closed: "all" });
    const made = tasks.filter(({ name }) => name === `errand-${number}`);
    assert.equal(made.length, makesTask ? times : 0, `tasks for prompt ${number} there`);
    this.stage.figures.count(`remote commands ${times ? "done" : "refused as unreachable"}`);
  }

  #checkTotals(): Promise<void> {
    return eventually(async () => {
      const { by_agent, machines } = await this.stage.berth.json(Report, "usage", "--json");
      const [here, there] = [this.stage.ledger.read().spending(), this.ledger.spending()];
      assert.deepEqual(machines, [{ usage: { input: there.input }, is_current: true }]);
      assert.equal(by_agent.claude.input, here.input + there.input, "the total of both machines");
    });
  }

  async #closeAllButAnchor(): Promise<void> {
    for (const { task, session } of this.ledger.agents.values()) {
      if (task === this.anchor.id) continue;
      await this.remote.berth.run("task", "close", task);
      this.ledger.agents.delete(session);
    }
  }
}
